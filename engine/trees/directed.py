"""The best projective tree (Eisner 1996) with one root, for scores that tell a head from its dependent."""

import numpy as np
from numpy.typing import NDArray

from engine.compiled import compiled
from engine.treebank.sentence import ROOT

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
GRID = 2.0**24  # scores are rounded to it, so that sums are exact and ties fall alike on every machine


@compiled(inline="always")
def _chart(scores: Floats) -> tuple[Floats, Indices, Indices]:
    """Spans go by [their head, their other end]: the best worth, and the head's outermost dependent.

    The last array tells, for an arc between [low, high], the last word that goes with the low end.
    """
    size = len(scores)
    whole, arc = np.zeros((size, size)), np.zeros((size, size))
    outermost, cuts = np.zeros((size, size), np.int64), np.zeros((size, size), np.int64)
    for width in range(1, size):
        for low in range(size - width):
            high = low + width
            inside = -np.inf
            for cut in range(low, high):
                if whole[low, cut] + whole[high, cut + 1] > inside:
                    inside, cuts[low, high] = whole[low, cut] + whole[high, cut + 1], cut
            for head, end, first in ((low, high, low + 1), (high, low, low)):
                arc[head, end], best = inside + np.rint(scores[end, head] * GRID), -np.inf
                for word in range(first, first + width):
                    if arc[head, word] + whole[word, end] > best:
                        best, outermost[head, end] = arc[head, word] + whole[word, end], word
                whole[head, end] = best
    return whole, outermost, cuts


@compiled(nogil=True)
def best_heads(scores: Floats) -> Indices:
    """Finite `scores[dependent, head]` → each word's head, or ROOT. No arcs cross, or pass over the root.

    >>> best_heads(np.array([[0, 5, 1], [1, 0, 2], [0, 4, 0.0]])).tolist()
    [1, -1, 1]
    """
    heads = np.full(len(scores), ROOT)
    if len(scores) < 2:
        return heads
    whole, outermost, cuts = _chart(scores)
    root = np.argmax(whole[:, 0] + whole[:, -1])
    spans = [(root, 0), (root, len(scores) - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            dependent = outermost[head, end]
            heads[dependent] = head
            low, high = min(head, dependent), max(head, dependent)
            spans.extend([(dependent, end), (low, cuts[low, high]), (high, cuts[low, high] + 1)])
    return heads


@compiled(nogil=True)
def all_heads(scores: Floats, sizes: Indices) -> Indices:
    """`best_heads` for matrices of these sizes that lie end to end. Each head counts within its sentence."""
    heads = np.empty(sizes.sum(), np.int64)
    word = entry = 0
    for size in sizes:
        heads[word : word + size] = best_heads(scores[entry : entry + size * size].reshape(size, size))
        word, entry = word + size, entry + size * size
    return heads
