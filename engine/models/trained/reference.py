"""The reference parser: a labelled tree and tags for any sentence."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import CpmiError
from engine.models.protocol import Parse, Passage, ScoreTable
from engine.models.trained.arborescence import best_heads
from engine.models.trained.features import word_vectors
from engine.models.trained.network_file import load_network
from engine.models.trained.parse_table import ROOT_LABEL, table_of
from engine.models.trained.reference_network import ReferenceNetwork
from engine.models.trained.weights_file import WeightsInfo
from engine.models.transformer.pretrained import Pretrained
from engine.treebank.sentence import ROOT


class ReferenceScorer:
    """It reads the sentence alone, as it was trained to, and ignores any context."""

    def __init__(self, path: Path, encoder: Pretrained) -> None:
        self._encoder = encoder
        self._info, self._network = load_network(path, "reference", ReferenceNetwork, encoder.device)
        self._layers = self._info.settings["encoder_layers"]
        depth = self._info.settings.get("encoder_depth", max(self._layers))
        if (self._info.settings["encoder_width"], depth) != (encoder.hidden_size, encoder.layer_count):
            raise CpmiError(f"{path} was trained over {self._info.encoder}, and cannot read another encoder.")

    def fill(self, passage: Passage, wanted: NDArray[np.bool_]) -> Iterator[ScoreTable]:
        (encoded,) = self._encoder.encode([passage.sentence])
        count = len(passage.sentence)
        features = word_vectors(encoded, self._layers, count)[:, None].to(self._encoder.device)
        yield from parse_batch(self._network, self._info, features, [count])


def head_places(heads: tuple[int | None, ...]) -> Tensor:
    """Heads as the network has them: the root is its own head."""
    return torch.tensor([word if head == ROOT else head for word, head in enumerate(heads)])


@torch.no_grad()
def parse_batch(
    network: ReferenceNetwork, info: WeightsInfo, features: Tensor, lengths: list[int]
) -> list[ScoreTable]:
    """Parse padded `features` of shape (layers, sentences, words, features)."""
    names = info.vocabularies
    counts = torch.tensor(lengths, device=features.device)
    states, upos, xpos = network(features, counts)
    padded = network.arc_scores(states, counts).log_softmax(-1).cpu().numpy()
    arcs = [scores[:count, :count] for scores, count in zip(padded, lengths, strict=True)]
    trees = [best_heads(scores) for scores in arcs]
    places = torch.nn.utils.rnn.pad_sequence([head_places(tree) for tree in trees], batch_first=True)
    labels = network.label_scores(states, places.to(states.device))
    labels[..., names["labels"].index(ROOT_LABEL)] = -torch.inf  # the tree decides which word has it

    def best(column: str, scores: Tensor, row: int) -> tuple[str, ...]:
        return tuple(names[column][index] for index in scores[row, : lengths[row]].argmax(-1).tolist())

    tables = []
    for row, heads in enumerate(trees):
        chosen = zip(heads, best("labels", labels, row), strict=True)
        relations = tuple(ROOT_LABEL if head == ROOT else label for head, label in chosen)
        parse = Parse(heads, relations, best("upos", upos, row), best("xpos", xpos, row))
        tables.append(table_of(parse, np.exp(arcs[row])))
    return tables
