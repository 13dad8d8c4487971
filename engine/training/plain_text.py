"""Text files as training sentences, with a parser's trees where a model learns from trees."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torch.nn.utils.rnn import pad_sequence

from engine.errors import CpmiError
from engine.models.catalogue import parser_for
from engine.models.loading import load_pretrained
from engine.models.passage import span_of
from engine.models.resolve import encoder_of, resolve_model
from engine.models.trained.features import word_vectors
from engine.models.trained.network_file import load_network
from engine.models.trained.reference import parse_batch
from engine.models.trained.reference_network import ReferenceNetwork
from engine.models.trained.weights_file import read_info
from engine.progress import Progress, silent
from engine.training.loops import length_batches
from engine.treebank.sentence import Sentence
from engine.treebank.typed import from_text, split_sentences
from engine.treebank.unpack import file_text
from engine.treebank.word_cuts import LONGEST_RUN

# Anything longer is nearly always a table or a list. It also keeps a sentence within an encoder's window.
MOST_CHARACTERS = 400
PARSED_WORDS_AT_ONCE = 8000


def text_sentences(paths: Sequence[Path], language: str, progress: Progress = silent) -> list[Sentence]:
    """Each line is a paragraph or a document. A sentence that is repeated counts once."""
    sentences: dict[str, Sentence] = {}
    for path in paths:
        lines = file_text(path).splitlines()
        before = len(sentences)
        for number, line in enumerate(lines):
            progress(f"Reading {path.name}", number, len(lines))
            readable = " ".join(run for run in line.split() if len(run) <= LONGEST_RUN)
            for text in split_sentences(readable, language):
                if len(text) <= MOST_CHARACTERS and text not in sentences and any(map(str.isalpha, text)):
                    sentences[text] = from_text(text, language)
        if len(sentences) == before:
            raise CpmiError(f"{path} adds no sentence to train on.")
    return list(sentences.values())


def with_predicted_heads(
    sentences: Sequence[Sentence], language: str, device: str, precision: str, progress: Progress = silent
) -> list[Sentence]:
    """Parsed in large batches and past the cache, which millions of words would only fill."""
    path = resolve_model(parser_for(language)).weights_file
    encoder = load_pretrained(encoder_of(read_info(path)), device, precision, progress)
    info, network = load_network(path, "reference", ReferenceNetwork, encoder.device)
    parsed = list(sentences)
    batches = length_batches([len(sentence) for sentence in sentences], PARSED_WORDS_AT_ONCE)
    for done, indices in enumerate(batches):
        progress(f"Parsing {len(sentences):,} sentences", done, len(batches))
        lengths = [len(sentences[index]) for index in indices]
        encoded = encoder.encode([span_of(sentences[index]) for index in indices])
        vectors = [
            word_vectors(each, info.settings["encoder_layers"], length).transpose(0, 1)
            for each, length in zip(encoded, lengths, strict=True)
        ]
        features = pad_sequence(vectors, batch_first=True).permute(2, 0, 1, 3)
        for index, table in zip(indices, parse_batch(network, info, features, lengths), strict=True):
            assert table.parse is not None
            parsed[index] = replace(sentences[index], heads=table.parse.heads)
    return parsed
