"""Left-to-right CPMI from a trained LSTM."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.models.protocol import Passage, ScoreTable
from engine.models.trained.lstm_network import UNKNOWN, LstmNetwork
from engine.models.trained.network_file import load_network

BATCH_WORDS = 2048


class LstmScorer:
    """It was trained on single sentences, each from an empty state, so it ignores any context."""

    def __init__(self, path: Path, device: torch.device) -> None:
        _, self._network = load_network(path, "lstm", LstmNetwork, device)

    def fill(self, passage: Passage, wanted: NDArray[np.bool_]) -> Iterator[ScoreTable]:
        count = len(passage.sentence)
        numbers = self._network.numbered(passage.sentence.words)
        targets = numbers[1:-1]
        unknown = tuple(word for word, number in enumerate(targets.tolist()) if number == UNKNOWN)
        whole = -self._network.surprisal(self._states(numbers, [None])[0], targets).cpu().numpy()
        # A later word cannot change a prediction, so only the lower triangle is left to compute.
        values = np.where(np.tri(count, k=-1, dtype=bool), np.float32("nan"), whole[:, None])
        pending = np.tril(wanted, -1)
        columns = np.flatnonzero(pending.any(0))
        rows = max(1, BATCH_WORDS // (count + 1))
        for start in range(0, len(columns), rows):
            hidden = columns[start : start + rows]
            target, row = np.nonzero(pending[:, hidden])
            states = self._states(numbers, hidden.tolist())[row, target]
            values[target, hidden[row]] = -self._network.surprisal(states, targets[target]).cpu().numpy()
            if start + rows < len(columns):
                yield ScoreTable(values.copy(), unknown=unknown)
        yield ScoreTable(values, unknown=unknown)

    def guesses(
        self, passage: Passage, target: int, hidden: int | None, count: int
    ) -> list[tuple[str, float]]:
        """The likeliest words in the target's place, with their probabilities."""
        state = self._states(self._network.numbered(passage.sentence.words), [hidden])[0, target]
        words = self._network.words
        best = self._network.word_scores(state).softmax(-1).topk(min(count, len(words)))
        return [
            (words[n], chance) for n, chance in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        ]

    def _states(self, numbers: Tensor, hidden: Sequence[int | None]) -> Tensor:
        """(passes, words, width): the state that predicts each word, in one pass for each hidden word."""
        inputs = numbers[:-1].expand(len(hidden), -1)
        blanked = torch.zeros(inputs.shape, dtype=torch.bool)
        for row, word in enumerate(hidden):
            if word is not None:
                blanked[row, word + 1] = True
        return self._network(inputs, blanked.to(inputs.device))[0][:, :-1]
