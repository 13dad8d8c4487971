"""The best directed tree with one root (Chu and Liu 1965; Edmonds 1967)."""

import numpy as np
from numpy.typing import NDArray

from engine.treebank.sentence import ROOT


def best_heads(scores: NDArray[np.floating]) -> tuple[int, ...]:
    """Heads from finite `scores[dependent, head]`, in which the diagonal scores a word as the root."""
    count = len(scores)
    arcs = np.full((count + 1, count + 1), -np.inf)  # node 0 stands above the root
    arcs[1:, 1:] = scores
    arcs[1:, 0] = scores.diagonal()
    np.fill_diagonal(arcs, -np.inf)
    heads = _arborescence(arcs)
    if np.count_nonzero(heads[1:] == 0) > 1:
        # A toll greater than any two trees differ by: every tree pays it once, and the best never twice.
        arcs[1:, 0] -= count * float(np.ptp(scores)) + 1
        heads = _arborescence(arcs)
    return tuple(int(head) - 1 if head else ROOT for head in heads[1:])


def _arborescence(arcs: NDArray[np.float64]) -> NDArray[np.intp]:
    """Merge each cycle of best heads into one last node until none is left, then unmerge in reverse."""
    merges = []
    heads = arcs.argmax(1)
    while (cycle := _cycle(heads)).size:
        rest = np.setdiff1d(np.arange(len(arcs)), cycle)
        from_cycle = arcs[np.ix_(rest, cycle)]
        into_cycle = arcs[np.ix_(cycle, rest)] - arcs[cycle, heads[cycle]][:, None]
        merges.append((heads, rest, cycle[from_cycle.argmax(1)], cycle[into_cycle.argmax(0)]))
        merged = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
        merged[:-1, :-1] = arcs[np.ix_(rest, rest)]
        merged[:-1, -1] = from_cycle.max(1)
        merged[-1, :-1] = into_cycle.max(0)
        arcs, heads = merged, merged.argmax(1)
    for outer, rest, head_in_cycle, entry in reversed(merges):
        outer[rest] = np.where(heads[:-1] == len(rest), head_in_cycle, rest.take(heads[:-1], mode="clip"))
        outer[entry[heads[-1]]] = rest[heads[-1]]
        heads = outer
    return heads


def _cycle(heads: NDArray[np.intp]) -> NDArray[np.intp]:
    """The nodes of one cycle; none if every node leads to node 0."""
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    if not ancestors.any():
        return ancestors[:0]
    cycle = [ancestors.max()]
    while heads[cycle[-1]] != cycle[0]:
        cycle.append(heads[cycle[-1]])
    return np.array(cycle)
