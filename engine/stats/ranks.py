"""The chance that a marked case outscores an unmarked one of its group: a stratified Mann–Whitney count."""

import numpy as np
from numpy.typing import NDArray

from engine.stats.estimate import Floats, quotient

Numbers = NDArray[np.int64]


def left_out_wins(
    scores: Floats,
    is_marked: NDArray[np.bool_],
    groups: Numbers,
    units: Numbers,
    columns: Numbers,
    shape: tuple[int, int],
) -> tuple[Floats, Floats]:
    """Two (1 + units, columns) arrays, as `left_out_sums` gives: the marked cases times their chance to win,
    and the marked cases. Ties count half. Only groups with both kinds count, and each lies in one column.

    >>> scores, is_marked, zeros = np.array([1.0, 2, 2]), np.array([False, False, True]), np.zeros(3, int)
    >>> sums = left_out_wins(scores, is_marked, zeros, np.arange(3), zeros, (3, 1))
    >>> [each.ravel().tolist() for each in sums]
    [[0.75, 0.5, 1.0, 0.0], [1.0, 1.0, 1.0, 0.0]]
    """
    ranks = np.unique(scores, return_inverse=True)[1]
    _, first, cells = np.unique(groups * shape[0] + units, return_index=True, return_inverse=True)
    in_group, in_cell = (_wins(ranks, is_marked, each) for each in (groups, cells))
    # A cell is one unit's part of one group. Without it, the group loses every contest that it took part in.
    lost = np.bincount(cells, in_group - in_cell * is_marked)
    own = np.stack([lost, np.bincount(cells, is_marked), np.bincount(cells, ~is_marked)])
    whole = np.stack([np.bincount(groups, each) for each in (in_group * is_marked, is_marked, ~is_marked)])
    before = whole[:, groups[first]]
    is_first_cell = np.diff(groups[first], prepend=-1) > 0
    sums = np.zeros((2, 1 + shape[0], shape[1]))
    for total, now, then in zip(sums, _weighted(*before), _weighted(*(before - own)), strict=True):
        total += np.bincount(columns[first], now * is_first_cell, shape[1])
        np.add.at(total, (1 + units[first], columns[first]), then - now)
    return sums[0], sums[1]


def _wins(ranks: Numbers, is_marked: NDArray[np.bool_], groups: Numbers) -> Floats:
    """For each case, how many of its contests within its group go to the marked side."""
    starts, wins = groups * len(ranks), np.zeros(len(ranks))
    for side, edge in ((is_marked, 0), (~is_marked, len(ranks))):
        keys, rivals = (starts + ranks)[side], np.sort((starts + ranks)[~side])
        middle = (np.searchsorted(rivals, keys) + np.searchsorted(rivals, keys, "right")) / 2
        wins[side] = np.abs(middle - np.searchsorted(rivals, starts[side] + edge))
    return wins


def _weighted(wins: Floats, marked: Floats, others: Floats) -> tuple[Floats, Floats]:
    return np.nan_to_num(quotient(wins, others)), marked * (others > 0)
