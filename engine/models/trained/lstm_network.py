"""A word-level language model with tied embeddings: LSTM, ON-LSTM or ON-LSTM-SYD (Du et al. 2020)."""

import re
from collections.abc import Iterable
from typing import Literal, get_args

import torch
from torch import Tensor, nn

from engine.models.trained.dropout import SentenceDropout
from engine.models.trained.ordered_lstm import OrderedLstm, cumax
from engine.models.trained.weights_file import WeightsInfo

Cell = Literal["lstm", "onlstm", "onlstm-syd"]

# In capitals, so that no lower-cased word can be taken for them.
SPECIAL_WORDS = ("<EOS>", "<UNK>")
BOUNDARY, UNKNOWN = range(2)
WORD_DROPOUT = 0.1
DROPOUT = 0.3


def plain_form(word: str) -> str:
    return re.sub(r"\d+", "N", word.lower())


class LstmNetwork(nn.Module):
    def __init__(self, info: WeightsInfo) -> None:
        super().__init__()
        cell, width, layers, chunk = (info.settings[name] for name in ("cell", "width", "layers", "chunk"))
        if cell not in get_args(Cell) or width % chunk:
            raise ValueError(f"no {cell} has {width} units in chunks of {chunk}")
        self.words = info.vocabularies["words"]
        self._numbers = {word: number for number, word in enumerate(self.words)}
        self.embeddings = nn.Parameter(torch.empty(len(self.words), width).uniform_(-0.1, 0.1))
        self.word_bias = nn.Parameter(torch.zeros(len(self.words)))
        self.layers = nn.ModuleList(
            nn.LSTM(width, width, batch_first=True) if cell == "lstm" else OrderedLstm(width, chunk)
            for _ in range(layers)
        )
        self.distance = nn.Linear(width // chunk, width // chunk) if cell == "onlstm-syd" else None
        self.drop = SentenceDropout(DROPOUT)

    def numbered(self, words: Iterable[str]) -> Tensor:
        """A sentence between two boundaries: all but the last are inputs, all but the first are targets."""
        numbers = (self._numbers.get(plain_form(word), UNKNOWN) for word in words)
        return torch.tensor([BOUNDARY, *numbers, BOUNDARY], device=self.embeddings.device)

    def forward(self, inputs: Tensor, hidden: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """The state after each of (sentences, words) inputs and, for SYD, the height of the gap before it.

        A `hidden` input is read as zeros. Whole-word dropout does the same, so the model knows that input.
        """
        if self.training:
            hidden = torch.rand(inputs.shape, device=inputs.device) < WORD_DROPOUT
        states = nn.functional.embedding(inputs, self.embeddings)
        if hidden is not None:
            states = states * ~hidden[..., None]
        for layer in self.layers:
            states, forgetting = layer(self.drop(states))
        heights = None if self.distance is None else 1 - cumax(self.distance(forgetting).float()).mean(-1)
        return self.drop(states), heights

    def word_scores(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.embeddings, self.word_bias)

    def surprisal(self, states: Tensor, targets: Tensor) -> Tensor:
        """−log p of each target, from (targets, width) states."""
        # Not `cross_entropy`, which in training would widen the whole table to float32 first.
        return -self.word_scores(states).log_softmax(-1).gather(1, targets[:, None])[:, 0].float()
