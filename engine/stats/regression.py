"""Least squares with an intercept for each group, and the same fit without each unit in turn."""

import numpy as np
import pandas as pd

from engine.stats.estimate import Floats, quotient
from engine.stats.ranks import Numbers

NO_VARIATION = 1e-9  # of a predictor's sum of squares; less is an accident of floating point


def left_out_slopes(
    outcome: Floats, predictors: Floats, groups: Numbers, units: Numbers, count: int
) -> Floats:
    """(1 + count,), as in `left_out_sums`: the coefficient of the last of the (predictors, cases).

    It is NaN where the groups and the other predictors leave that one no variation.
    Each fit is exact, and comes from the whole's sums of products less the unit's part in them.

    >>> x, zeros = np.array([[0.0, 1, 1]]), np.zeros(3, int)
    >>> left_out_slopes(np.array([1.0, 3, 5]), x, zeros, np.arange(3), 3).round(9).tolist()
    [3.0, nan, 4.0, 2.0]
    """
    groups = pd.factorize(groups)[0]
    sizes, columns = np.bincount(groups), np.vstack([predictors, outcome])
    for column in columns:
        column -= (np.bincount(groups, column) / sizes)[groups]
    # A cell is one unit's part of one group. Without it, the group's means move.
    cells, keys = pd.factorize(groups * count + units)
    others = sizes[keys // count] - np.bincount(cells)
    moves = np.stack([np.bincount(cells, column) for column in columns]) / np.sqrt(np.maximum(others, 1))
    own = _products(columns, units, count)
    whole = own.sum(axis=0, keepdims=True)
    sums = np.concatenate([whole, whole - own - _products(moves, keys % count, count)])
    for at, least in enumerate(NO_VARIATION * (1 + whole[0].diagonal())):  # Gaussian elimination
        variation = np.where(sums[:, at, at] > least, sums[:, at, at], 0)
        slopes = quotient(sums[:, at], variation[:, None])
        sums -= sums[:, :, at, None] * np.nan_to_num(slopes)[:, None]
    return slopes[:, -1]


def _products(columns: Floats, units: Numbers, count: int) -> Floats:
    """(count, predictors, columns): each unit's sums of products."""
    sums = np.zeros((count, len(columns) - 1, len(columns)))
    for first, second in zip(*np.triu_indices(len(columns) - 1, m=len(columns)), strict=True):
        sums[:, first, second] = np.bincount(units, columns[first] * columns[second], count)
        sums[:, first, :first] = sums[:, :first, first]
    return sums
