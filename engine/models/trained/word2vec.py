"""PMI without context: a word's target vector times another's context vector (Levy and Goldberg 2014)."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.models.protocol import Passage, ScoreTable
from engine.models.trained.weights_file import damaged, read_weights

ROLES = ("target", "context")


class Word2VecScorer:
    def __init__(self, path: Path) -> None:
        info, tensors = read_weights(path, "word2vec")
        words = info.vocabularies["words"]
        shapes = {name: values.shape for name, values in tensors.items()}
        if shapes != dict.fromkeys(ROLES, (len(words), info.settings["width"])):
            raise damaged(path, "its vectors do not fit its vocabulary")
        self._rows = {word: row for row, word in enumerate(words)}
        # The last row, the mean vector, stands for every unknown word.
        vectors = (tensors[role].astype(np.float64) for role in ROLES)
        self._target, self._context = (np.vstack([each, each.mean(0)]) for each in vectors)

    def fill(self, passage: Passage, wanted: NDArray[np.bool_]) -> Iterator[ScoreTable]:
        rows = [self._rows.get(word, self._rows.get(word.lower(), -1)) for word in passage.sentence.words]
        # Repeated words must tie exactly. A float32 product would round them by position and by processor.
        values = (self._target[rows] @ self._context[rows].T).astype(np.float32)
        np.fill_diagonal(values, 0)
        yield ScoreTable(values, unknown=tuple(word for word, row in enumerate(rows) if row < 0))
