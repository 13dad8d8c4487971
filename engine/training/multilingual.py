"""Training the reference parser on many languages at once."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence

from engine.errors import log
from engine.models.spec import ModelSpec
from engine.models.trained.network_file import as_stored, save_network
from engine.models.trained.parser_facts import fingerprints
from engine.models.trained.reference import parse_batch
from engine.models.trained.reference_network import ReferenceNetwork
from engine.models.trained.weights_file import WeightsInfo
from engine.models.transformer.pretrained import Pretrained
from engine.progress import Progress, silent
from engine.training.loops import Descent, fast_arithmetic, length_batches, seed_epoch
from engine.training.multilingual_data import Source, both_forms
from engine.training.reference import (
    BATCH_WORDS,
    DECAY,
    RATE,
    answers_of,
    parser_loss,
    vocabularies_of,
)
from engine.training.resume_file import ResumeFile
from engine.training.stored_vectors import StoredVectors
from engine.treebank.sentence import Sentence

LAYER_DEPTHS = (4 / 12, 6 / 12, 8 / 12)  # the middle of an encoder holds most of its syntax
SHARE_OF_DROPOUT = 0.5  # of the English parser's: there is more data, and it is seen less often
WARM_EPOCHS, COOL_EPOCHS = 0.15, 2.0  # the rate rises, stays, and at the end falls to 0


def train_multilingual(
    sources: Sequence[Source],
    spec: ModelSpec,
    encoder: Pretrained,
    out: Path,
    *,
    epochs: int,
    seed: int,
    width: int = 160,
    progress: Progress = silent,
) -> WeightsInfo:
    """The last epoch is kept, so the held-out sentences choose nothing. They are read once, at the end."""
    sentences: list[Sentence] = []
    drawn: list[int] = []
    for source in sources:  # every other sentence has the words that typing it would give
        drawn += [*range(len(sentences), len(sentences) + len(source.train))] * source.draws
        sentences += (both_forms(one, source.language)[at % 2] for at, one in enumerate(source.train))
    vocabularies = vocabularies_of(sentences)
    layers = sorted({round(depth * encoder.layer_count) for depth in LAYER_DEPTHS})
    settings = {"encoder_layers": layers, "encoder_width": encoder.hidden_size, "width": width}
    settings |= {"encoder_depth": encoder.layer_count, "epochs": epochs, "seed": seed}
    settings |= {"treebanks": {source.name: source.language for source in sources}}
    settings |= {"fingerprints": [mark for source in sources for mark in fingerprints(source.train)]}
    info = WeightsInfo("reference", settings, vocabularies, {}, spec.source, spec.revision)
    answers = [answers_of(sentence, info) for sentence in sentences]
    held_out = [_add_forms(source.held_out, source.language, sentences) for source in sources]

    encoding = [
        spec.source,
        spec.revision,
        str(encoder.model.dtype),
        layers,
        [one.words for one in sentences],
    ]
    digest = hashlib.sha256(repr(encoding).encode()).hexdigest()[:12]
    vectors_file = out.with_name(f"{out.stem}.{digest}.vectors")
    vectors = StoredVectors(vectors_file, sentences, encoder, layers, progress)

    seed_epoch(seed, 0)
    network = ReferenceNetwork(info, SHARE_OF_DROPOUT).to(encoder.device)
    descent = Descent(network, RATE, DECAY)
    resume = ResumeFile(out, [digest, settings], network, descent.optimizer)
    for epoch in range(resume.restore() + 1, epochs + 1):
        batches = length_batches(
            [vectors.lengths[index] for index in drawn], BATCH_WORDS, seed_epoch(seed, epoch)
        )
        total = 0.0
        for step, places in enumerate(batches):
            done = epoch - 1 + (step + 0.5) / len(batches)
            progress("Training the parser", done, epochs)
            indices = [drawn[place] for place in places]
            gold = pad_sequence([answers[index] for index in indices], batch_first=True).to(encoder.device)
            with fast_arithmetic(encoder.device):
                halved = torch.is_autocast_enabled(encoder.device.type)
                features, lengths = vectors.batch(indices, torch.bfloat16 if halved else torch.float32)
                loss = parser_loss(network, features, lengths, gold)
            descent.step_at(loss, min(done / WARM_EPOCHS, 1, (epochs - done) / COOL_EPOCHS))
            total += loss.item()
        resume.save(epoch)
        log.info(f"Epoch {epoch} of {epochs}: training loss {total / len(batches):.3f}")

    network, quality = as_stored(network), {}
    for source, forms in zip(sources, held_out, strict=True):
        for measure, numbers in zip(("uuas", "typed_uuas"), zip(*forms, strict=True), strict=False):
            quality[f"{measure}/{source.name}"] = _uuas(network, info, vectors, sentences, numbers)
    info = save_network(out, replace(info, quality=quality), network)
    del vectors  # Windows removes no file that is mapped
    vectors_file.unlink()
    resume.path.unlink()
    return info


def _add_forms(new: Sequence[Sentence], language: str, sentences: list[Sentence]) -> list[tuple[int, int]]:
    """Add both forms of each sentence, and return their places."""
    forms = []
    for sentence in new:
        gold, typed = both_forms(sentence, language)
        first = len(sentences)
        sentences += [gold] if typed.words == gold.words else [gold, typed]
        forms.append((first, len(sentences) - 1))
    return forms


def _uuas(
    network: ReferenceNetwork,
    info: WeightsInfo,
    vectors: StoredVectors,
    sentences: Sequence[Sentence],
    numbers: Sequence[int],
) -> float:
    """The share of all gold edges that the parser has too, punctuation aside."""
    right = 0
    for places in length_batches([vectors.lengths[number] for number in numbers], BATCH_WORDS):
        indices = [numbers[place] for place in places]
        tables = parse_batch(network, info, *vectors.batch(indices, torch.float32))
        for index, table in zip(indices, tables, strict=True):
            assert table.parse
            right += len(sentences[index].edges & replace(sentences[index], heads=table.parse.heads).edges)
    return right / sum(len(sentences[number].edges) for number in numbers)
