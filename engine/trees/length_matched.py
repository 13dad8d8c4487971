"""A random tree with given arc lengths, at a bounded cost. Rejection sampling stalls on long sentences."""

import numpy as np
from numpy.typing import NDArray

from engine.compiled import compiled

TRIES, SWEEPS = 10, 10
NOISE_PER_EDGE = TRIES + SWEEPS
Edges = NDArray[np.int64]


@compiled(nogil=True)
def same_lengths(gold: Edges, size: int, noise: NDArray[np.float64]) -> Edges:
    """`gold` lists its edges longest first; `noise` is uniform, (NOISE_PER_EDGE, edges).

    Edges are placed one by one wherever they close no cycle, which rarely fails as the short ones come
    last. Gibbs sweeps, which redraw one edge at a time, then move that draw toward the uniform distribution.
    """
    edges = gold.copy()
    for attempt in range(TRIES):
        drawn = gold.copy()
        placed = 0
        while placed < len(drawn) and _redraw(drawn[: placed + 1], placed, size, noise[attempt, placed]):
            placed += 1
        if placed == len(drawn):
            edges = drawn
            break
    for sweep in range(TRIES, NOISE_PER_EDGE):
        for edge in range(len(edges)):
            _redraw(edges, edge, size, noise[sweep, edge])
    return edges


@compiled()
def _redraw(edges: Edges, moved: int, size: int, chance: float) -> bool:
    """Move one edge to a random place where it closes no cycle, if there is one."""
    parents = np.arange(size)
    for edge in range(len(edges)):
        if edge != moved:
            parents[_top(parents, edges[edge, 0])] = _top(parents, edges[edge, 1])
    length = edges[moved, 1] - edges[moved, 0]
    places = [low for low in range(size - length) if _top(parents, low) != _top(parents, low + length)]
    if places:
        edges[moved, 0] = places[int(chance * len(places))]
        edges[moved, 1] = edges[moved, 0] + length
    return len(places) > 0


@compiled()
def _top(parents: NDArray[np.int64], word: int) -> int:
    while parents[word] != word:
        parents[word] = parents[parents[word]]
        word = parents[word]
    return word
