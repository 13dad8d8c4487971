"""The best projective tree (Eisner 1996), for undirected edges."""

import numpy as np
from numpy.typing import NDArray

from engine.compiled import compiled

# A span's worth is compared field by field: fewest NaN edges, then highest score, then shortest edges.
Worth = tuple[float, float, float]
RIGHTWARD, LEFTWARD, LINKED = 0, 1, 2


@compiled(inline="always")
def _joined(worth: NDArray[np.float64], first: tuple[int, int, int], second: tuple[int, int, int]) -> Worth:
    return (
        worth[(*first, 0)] + worth[(*second, 0)],
        worth[(*first, 1)] + worth[(*second, 1)],
        worth[(*first, 2)] + worth[(*second, 2)],
    )


@compiled(inline="always")
def _halves(kind: int, low: int, cut: int, high: int) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
    """A span is headed by its first word, headed by its last, or has an edge that links the two."""
    if kind == LINKED:
        return (RIGHTWARD, low, cut), (LEFTWARD, cut + 1, high)
    if kind == RIGHTWARD:
        return (LINKED, low, cut + 1), (RIGHTWARD, cut + 1, high)
    return (LEFTWARD, low, cut), (LINKED, cut, high)


@compiled(nogil=True)
def eisner(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """Symmetric (n, n) scores → (n − 1, 2) edges, no two of which cross.

    No edge can pass over the first word, so every such tree can be hung from it: one root, by construction.

    The two best edges here, 0–2 and 1–3, cross, so only one of them is taken:

    >>> scores = np.array([[0, 1, 9, 0], [1, 0, 2, 8], [9, 2, 0, 3], [0, 8, 3, 0]], float)
    >>> sorted(eisner(scores).tolist())
    [[0, 2], [1, 2], [2, 3]]
    """
    size = len(scores)
    worth = np.zeros((3, size, size, 3))
    cuts = np.zeros((3, size, size), np.int64)
    for width in range(1, size):
        for low in range(size - width):
            high = low + width
            for kind in (LINKED, RIGHTWARD, LEFTWARD):
                best = (-np.inf, 0.0, 0.0)
                for cut in range(low, high):
                    first, second = _halves(kind, low, cut, high)
                    candidate = _joined(worth, first, second)
                    if candidate > best:
                        best, cuts[kind, low, high] = candidate, cut
                if kind == LINKED and np.isfinite(scores[low, high]):
                    best = (best[0], best[1] + scores[low, high], best[2] - width)
                elif kind == LINKED:
                    best = (best[0] - 1, best[1], best[2] - width)
                for field in range(3):
                    worth[kind, low, high, field] = best[field]

    edges = np.empty((max(size - 1, 0), 2), np.int64)
    found = 0
    spans = [(RIGHTWARD, 0, size - 1)]
    while spans:
        kind, low, high = spans.pop()
        if low < high:
            if kind == LINKED:
                edges[found, 0], edges[found, 1] = low, high
                found += 1
            first, second = _halves(kind, low, cuts[kind, low, high], high)
            spans.append(first)
            spans.append(second)
    return edges
