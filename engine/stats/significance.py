"""The paired permutation test, Holm's correction, and the one rule for calling a difference real."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.stats.estimate import Floats

LEVEL = 0.05


def permutation_p(leads: ArrayLike) -> float:
    """How often the total lead is as far from 0 when the two models swap their trees in any of the sentences.

    Each sentence's lead is a whole number of arcs, so all swaps can be counted, and none is sampled.

    >>> round(permutation_p([1, 2, 0, 1]), 9)
    0.25
    """
    from scipy.stats import binom

    leads = np.asarray(leads, np.int64)
    chances = np.ones(1)  # of each sum that the first model's wins can have
    for size, count in zip(*np.unique(np.abs(leads[leads != 0]), return_counts=True), strict=True):
        spread = np.zeros(size * count + 1)
        spread[::size] = binom.pmf(np.arange(count + 1), count, 0.5)
        chances = np.convolve(chances, spread)
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return min(float(chances[np.abs(totals) >= abs(leads.sum())].sum()), 1.0)


def holm(p_values: ArrayLike) -> Floats:
    """Holm (1979): the smallest is multiplied by their number, the next by one less, and so on.

    NaN stands for a test that could not be made, and is not counted.

    >>> holm([0.04, 0.01, float("nan"), 0.03]).tolist()
    [0.06, 0.03, nan, 0.06]
    """
    values = np.asarray(p_values, np.float64)
    order = np.argsort(values)  # NaN goes last
    factors = np.count_nonzero(~np.isnan(values)) - np.arange(len(values))
    return np.minimum(np.maximum.accumulate(values[order] * factors), 1)[np.argsort(order)]


def is_real(p_holm: ArrayLike) -> NDArray[np.bool_]:
    """Every word or mark that calls a difference real goes by this."""
    return np.asarray(p_holm, np.float64) < LEVEL
