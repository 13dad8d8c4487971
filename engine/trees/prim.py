"""The best tree of any shape (Prim 1957)."""

import numpy as np
from numpy.typing import NDArray

from engine.compiled import compiled


@compiled(inline="always")
def _rank(scores: NDArray[np.float64], first: int, second: int) -> tuple[float, int, int]:
    """Higher is better: by score with NaN last, then the shorter edge, then the earlier."""
    score = scores[first, second]
    return (score if np.isfinite(score) else -np.inf), -abs(first - second), -min(first, second)


@compiled(nogil=True)
def prim(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """Symmetric (n, n) scores → (n − 1, 2) edges, in the order in which the tree grows from word 0.

    Edges may cross, as 0–2 and 1–3 do here:

    >>> scores = np.array([[0, 1, 9, 0], [1, 0, 2, 8], [9, 2, 0, 3], [0, 8, 3, 0]], float)
    >>> prim(scores).tolist()
    [[0, 2], [2, 3], [1, 3]]
    """
    size = len(scores)
    edges = np.empty((max(size - 1, 0), 2), np.int64)
    outside = np.arange(size) > 0
    link = np.zeros(size, np.int64)  # each outside word's best partner inside the tree
    for step in range(size - 1):
        new = -1
        for word in range(size):
            if outside[word] and (new < 0 or _rank(scores, word, link[word]) > _rank(scores, new, link[new])):
                new = word
        edges[step, 0], edges[step, 1] = min(new, link[new]), max(new, link[new])
        outside[new] = False
        for word in range(size):
            if outside[word] and _rank(scores, word, new) > _rank(scores, word, link[word]):
                link[word] = new
    return edges
