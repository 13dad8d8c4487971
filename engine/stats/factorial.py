"""The repeated-measures analysis of variance, for factors that are all crossed within each item."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations

import numpy as np

from engine.stats.estimate import ROUNDING, Floats, mean, quotient


def factorial_effects(cells: Floats, tie: float = 0) -> Iterator[tuple[tuple[int, ...], dict[str, float]]]:
    """Each set of factors with its test. `cells` is (items, levels of one factor, of the next, …), and full.

    With two levels each, the estimate is the first level minus the second, averaged over the other
    factors, or a difference of such differences. An item's difference below `tie` counts as none.

    >>> [row["estimate"] for _, row in factorial_effects(np.array([[[9.0, 4.0], [2.0, 1.0]]]))]
    [5.0, 3.0, 4.0]
    """
    sizes = cells.shape[1:]
    for order in range(1, len(sizes) + 1):
        for term in combinations(range(len(sizes)), order):
            axes = (_differences(n) if at in term else np.full((1, n), 1 / n) for at, n in enumerate(sizes))
            scores = cells.reshape(len(cells), -1) @ reduce(np.kron, axes).T
            yield term, _test(np.where(np.abs(scores) < tie, 0, scores))


def _differences(levels: int) -> Floats:
    """Helmert's contrasts, all as long as the first, which is [1, −1, 0, …]."""
    rows = [[1] * at + [-at] + [0] * (levels - at - 1) for at in range(1, levels)]
    return np.array([np.divide(row, np.sqrt(at * (at + 1) / 2)) for at, row in enumerate(rows, 1)])


def _test(scores: Floats) -> dict[str, float]:
    """`scores` is (items, contrasts). One contrast has an estimate, and its F is the square of its t."""
    from scipy.special import fdtrc

    (items, degrees), means = scores.shape, mean(scores)
    explained, error = np.sum(means.value**2), np.sum(means.error**2)
    ratio = float(quotient(explained, error if error > ROUNDING**2 else 0))
    row = {name: float(values[0]) for name, values in means.contrast("estimate").items()}
    if degrees > 1:
        by_f = fdtrc(degrees, degrees * (items - 1), ratio)
        # Without any spread there is no F, and `Estimate` knows what to say then.
        row = dict.fromkeys(row, np.nan) | {"p_value": means.p_value().min() if np.isnan(ratio) else by_f}
    return row | {"f": ratio, "df": degrees, "df_error": degrees * (items - 1)}
