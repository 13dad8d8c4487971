"""Errors of a corpus's figures, from leaving out one sentence at a time (Tukey 1958)."""

import numpy as np
from numpy.typing import ArrayLike

from engine.stats.estimate import Estimate, Floats, quotient


def left_out_sums(columns: ArrayLike) -> Floats:
    """(sentences, k) → (1 + sentences, k): the column sums of all, and then without each sentence."""
    values = np.asarray(columns, np.float64)
    total = values.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - values])


def left_out_ratios(parts: ArrayLike, wholes: ArrayLike) -> Floats:
    """Σ parts / Σ wholes in the same form. Both are (sentences, k), or `wholes` is (sentences, 1)."""
    return quotient(left_out_sums(parts), left_out_sums(wholes))


def jackknife(statistic: Floats, counts: ArrayLike) -> Estimate:
    """From any function of `left_out_sums`. A sentence is a unit where `counts` is not 0 for it.

    `counts` is (sentences, k) or (sentences, 1). Counting the others would overstate the degrees of freedom.
    """
    is_unit = np.broadcast_to(np.asarray(counts) != 0, statistic[1:].shape)
    units = is_unit.sum(axis=0)
    shifts = np.where(is_unit, statistic[1:] - statistic[0], 0)
    squares = np.where(is_unit, shifts - quotient(shifts.sum(axis=0), units), 0) ** 2
    return Estimate(statistic[0], np.sqrt(quotient(units - 1, units) * squares.sum(axis=0)), units)


def ratio(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    """Σ parts / Σ wholes. For one that lies between 0 and 1, see `shares.pooled_share`."""
    return jackknife(left_out_ratios(parts, wholes), wholes)
