"""A biaffine parser (Dozat and Manning 2017) and a tagger over a frozen encoder's layers.

The root is the word that takes itself as its head, so arc scores are a square table of words.
"""

import torch
from torch import Tensor, nn

from engine.models.trained.dropout import SentenceDropout
from engine.models.trained.weights_file import WeightsInfo

LSTM_LAYERS = 2
LABEL_WIDTH = 96
FARTHEST = 16  # arcs longer than this share one bias
DROPOUT = 0.3
INPUT_DROPOUT = 0.2


class BothWays(nn.Module):
    """A bidirectional LSTM layer that padding cannot reach, without packing, which is slow on a CPU."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, width, batch_first=True)
        self.leftward = nn.LSTM(inputs, width, batch_first=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        sentences, words = vectors.shape[:2]
        mirror = (lengths[:, None] - 1 - torch.arange(words, device=lengths.device)) % words
        rows = (mirror + words * torch.arange(sentences, device=lengths.device)[:, None]).flatten()

        def mirrored(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, rows).view(sentences, words, -1)

        return torch.cat([self.rightward(vectors)[0], mirrored(self.leftward(mirrored(vectors))[0])], -1)


class ReferenceNetwork(nn.Module):
    def __init__(self, info: WeightsInfo, share_of_dropout: float = 1.0) -> None:
        super().__init__()
        width, names = info.settings["width"], info.vocabularies
        inputs = width * 3 // 2
        self.mix = nn.Parameter(torch.zeros(len(info.settings["encoder_layers"])))
        self.narrow = nn.Linear(info.settings["encoder_width"], inputs)
        self.context = nn.ModuleList(
            BothWays(2 * width if layer else inputs, width) for layer in range(LSTM_LAYERS)
        )
        self.drop_input = SentenceDropout(INPUT_DROPOUT * share_of_dropout)
        self.drop = SentenceDropout(DROPOUT * share_of_dropout)
        self.upos = nn.Linear(inputs + 2 * width, len(names["upos"]))
        self.xpos = nn.Linear(inputs + 2 * width, len(names["xpos"]))
        self.arc_roles = nn.Linear(2 * width, 2 * width)
        self.arc_query = nn.Linear(width, width)
        self.arc_length = nn.Parameter(torch.zeros(2 * FARTHEST + 1))
        self.label_roles = nn.Linear(2 * width, 2 * LABEL_WIDTH)
        self.label_query = nn.Linear(LABEL_WIDTH, len(names["labels"]) * LABEL_WIDTH)
        self.label_prior = nn.Linear(2 * LABEL_WIDTH, len(names["labels"]))

    def forward(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """(layers, sentences, words, features) → each word's state, and its UPOS and XPOS scores."""
        mixed = (self.mix.softmax(0).to(features.dtype)[:, None, None, None] * features).sum(0)
        narrowed = states = self.drop(self.narrow(self.drop_input(mixed)))
        for layer in self.context:
            states = self.drop(layer(states, lengths))
        both = torch.cat([narrowed, states], -1)
        return states, self.upos(both), self.xpos(both)

    def arc_scores(self, states: Tensor, lengths: Tensor) -> Tensor:
        """(sentences, dependents, heads)."""
        dependents, heads = self._roles(self.arc_roles, states)
        places = torch.arange(states.shape[1], device=states.device)
        offsets = (places - places[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        scores = (self.arc_query(dependents) @ heads.mT).float() + self.arc_length[offsets]
        return scores.masked_fill(places >= lengths[:, None, None], -torch.inf)

    def label_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        """(sentences, words, labels), for the arcs from `heads`."""
        dependents, candidates = self._roles(self.label_roles, states)
        chosen = candidates.take_along_dim(heads[..., None], 1)
        queries = self.label_query(dependents).unflatten(-1, (-1, LABEL_WIDTH))
        return (queries * chosen[..., None, :]).sum(-1) + self.label_prior(
            torch.cat([dependents, chosen], -1)
        )

    def _roles(self, layer: nn.Linear, states: Tensor) -> tuple[Tensor, ...]:
        """Each word as a dependent and as a head."""
        return self.drop(nn.functional.leaky_relu(layer(states), 0.1)).chunk(2, -1)
