"""Training the reference parser."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from engine.errors import log
from engine.models.spec import ModelSpec
from engine.models.trained.features import word_vectors
from engine.models.trained.network_file import as_stored, save_network
from engine.models.trained.parse_table import ROOT_LABEL
from engine.models.trained.parser_facts import fingerprints
from engine.models.trained.reference import head_places, parse_batch
from engine.models.trained.reference_network import ReferenceNetwork
from engine.models.trained.weights_file import WeightsInfo
from engine.models.transformer.pretrained import Pretrained
from engine.progress import Progress, silent
from engine.training.encoders import encode_all
from engine.training.loops import (
    Descent,
    TrainingData,
    fast_arithmetic,
    has_every_head,
    length_batches,
    seed_epoch,
)
from engine.treebank.sentence import Sentence

MOST_ENCODER_LAYERS = 7  # evenly spaced; every one is held in memory for the whole treebank
BATCH_WORDS = 1000
RATE = 2.5e-3
DECAY = 0.05
TAG_WEIGHT = 0.5
COLUMNS = ("labels", "upos", "xpos")


class _Encoded:
    """Sentences with their word vectors, which are computed once and kept in 16 bits."""

    def __init__(
        self, sentences: Sequence[Sentence], encoder: Pretrained, layers: list[int], progress: Progress
    ) -> None:
        self.sentences = sentences
        self.lengths = [len(sentence) for sentence in sentences]
        self._device = encoder.device
        self._vectors = {
            index: word_vectors(encoded, layers, self.lengths[index]).to("cpu", torch.bfloat16)
            for index, encoded in encode_all(encoder, sentences, progress)
        }

    def batch(self, indices: list[int], dtype: torch.dtype) -> tuple[Tensor, list[int]]:
        lengths = [self.lengths[index] for index in indices]
        layers, _, width = self._vectors[0].shape
        features = torch.zeros(layers, len(indices), max(lengths), width, dtype=dtype)
        for row, index in enumerate(indices):
            features[:, row, : lengths[row]] = self._vectors[index]
        return features.to(self._device), lengths


def train_reference(
    splits: TrainingData,
    spec: ModelSpec,
    encoder: Pretrained,
    out: Path,
    *,
    epochs: int,
    seed: int,
    width: int = 256,
    progress: Progress = silent,
) -> WeightsInfo:
    """Keep the epoch with the best dev LAS. The test split is read once, by the model that is kept."""
    splits = splits.having("a whole tree", has_every_head)
    layers = sorted({round(layer) for layer in np.linspace(0, encoder.layer_count, MOST_ENCODER_LAYERS)})
    settings = {"encoder_layers": layers, "encoder_width": encoder.hidden_size, "width": width}
    settings |= {"treebank": splits.name, "epochs": epochs, "seed": seed}
    settings |= {"fingerprints": fingerprints(splits.train)}
    info = WeightsInfo("reference", settings, vocabularies_of(splits.train), {}, spec.source, spec.revision)
    train, dev = (_Encoded(part, encoder, layers, progress) for part in (splits.train, splits.dev))
    answers = [answers_of(sentence, info) for sentence in splits.train]

    seed_epoch(seed, 0)
    network = ReferenceNetwork(info).to(encoder.device)
    descent = Descent(network, RATE, DECAY)
    best, quality = network, {"dev_las": -1.0}
    for epoch in range(1, epochs + 1):
        batches = length_batches(train.lengths, BATCH_WORDS, seed_epoch(seed, epoch))
        for step, indices in enumerate(batches):
            done = epoch - 1 + (step + 0.5) / len(batches)
            progress("Training the parser", done, epochs)
            gold = pad_sequence([answers[index] for index in indices], batch_first=True).to(encoder.device)
            with fast_arithmetic(encoder.device):
                halved = torch.is_autocast_enabled(encoder.device.type)
                loss = parser_loss(
                    network, *train.batch(indices, torch.bfloat16 if halved else torch.float32), gold
                )
            descent.step(loss, done / epochs)
        candidate = as_stored(network)
        figures = _measure(candidate, info, dev, "dev")
        log.info(f"Epoch {epoch} of {epochs}: dev UAS {figures['dev_uas']:.2%}, LAS {figures['dev_las']:.2%}")
        if figures["dev_las"] > quality["dev_las"]:
            best, quality = candidate, figures
    if splits.test:
        quality |= _measure(best, info, _Encoded(splits.test, encoder, layers, progress), "test")
    return save_network(out, replace(info, quality=quality), best)


def vocabularies_of(sentences: Sequence[Sentence]) -> dict[str, list[str]]:
    names = {column: {name for one in sentences for name in getattr(one, column)} for column in COLUMNS}
    names["labels"].add(ROOT_LABEL)
    return {column: sorted(names[column]) for column in COLUMNS}


def answers_of(sentence: Sentence, info: WeightsInfo) -> Tensor:
    """(words, 4): the head, then the index in each of COLUMNS."""
    columns = [
        [info.vocabularies[name].index(entry) for entry in getattr(sentence, name)] for name in COLUMNS
    ]
    return torch.vstack([head_places(sentence.heads), torch.tensor(columns)]).T


def parser_loss(network: ReferenceNetwork, features: Tensor, lengths: list[int], gold: Tensor) -> Tensor:
    counts = torch.tensor(lengths, device=gold.device)
    real = torch.arange(gold.shape[1], device=gold.device) < counts[:, None]
    states, upos, xpos = network(features, counts)
    scores = (network.arc_scores(states, counts), network.label_scores(states, gold[..., 0]), upos, xpos)
    arc, label, *tags = (
        cross_entropy(column[real].float(), answers)
        for column, answers in zip(scores, gold[real].T, strict=True)
    )
    return arc + label + TAG_WEIGHT * sum(tags)


def _measure(network: ReferenceNetwork, info: WeightsInfo, data: _Encoded, split: str) -> dict[str, float]:
    """Accuracy over all words, punctuation included. LAS needs the label's subtype to be right too."""
    right: Counter[str] = Counter()
    for indices in length_batches(data.lengths, BATCH_WORDS):
        tables = parse_batch(network, info, *data.batch(indices, torch.float32))
        for index, table in zip(indices, tables, strict=True):
            heads, labels, upos, xpos = (
                np.equal(getattr(table.parse, column), getattr(data.sentences[index], column))
                for column in ("heads", *COLUMNS)
            )
            right.update(uas=heads.sum(), las=(heads & labels).sum(), upos=upos.sum(), xpos=xpos.sum())
    return {f"{split}_{name}": float(count / sum(data.lengths)) for name, count in right.items()}
