"""An estimate with its standard error, and the t interval and t test that follow from them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
UPPER_QUANTILE = 0.975  # of a 95% interval
ROUNDING = 1e-12  # a smaller difference is an accident of floating point


@dataclass(frozen=True)
class Estimate:
    """One or many, side by side. Its units are the items or sentences that it rests on."""

    value: Floats
    error: Floats
    units: NDArray[np.int64]

    def interval(self, name: str, lowest: float = -np.inf, highest: float = np.inf) -> dict[str, Floats]:
        """The columns `name`, `name_low` and `name_high`. One unit shows no spread, so it has no ends."""
        from scipy.special import stdtrit

        reach = stdtrit(self._degrees, UPPER_QUANTILE) * self.error
        low, high = np.clip([self.value - reach, self.value + reach], lowest, highest)
        return {name: self.value, f"{name}_low": low, f"{name}_high": high}

    def p_value(self, chance: float = 0) -> Floats:
        """Two-sided. Where all units agree exactly, t is infinite, and the sign test stands in."""
        from scipy.special import stdtr

        gap, all_agree = np.abs(self.value - chance), (self.error <= ROUNDING) & (self.units > 1)
        by_t = 2 * stdtr(self._degrees, -gap / np.where(self.error <= ROUNDING, 1, self.error))
        return np.where(all_agree, np.where(gap > ROUNDING, 0.5**self._degrees, 1), by_t)

    def contrast(self, name: str) -> dict[str, Floats]:
        """The interval of a difference, and its `p_value`. The whole table then needs `holm`."""
        return self.interval(name) | {"p_value": self.p_value()}

    @property
    def _degrees(self) -> Floats:
        return np.where(self.units > 1, self.units - 1, np.nan)


def mean(values: ArrayLike) -> Estimate:
    """Of each column of (units, k), in which NaN is a missing value. To pair, pass the differences.

    >>> [end.round(2).item() for end in mean([[1.0], [2.0], [3.0]]).interval("x").values()]
    [2.0, -0.48, 4.48]
    """
    values = np.asarray(values, np.float64)
    units = np.count_nonzero(~np.isnan(values), axis=0)
    means = quotient(np.nansum(values, axis=0), units)
    squares = np.nansum((values - means) ** 2, axis=0)
    return Estimate(means, np.sqrt(quotient(squares, units * (units - 1))), units)


def quotient(parts: ArrayLike, wholes: ArrayLike) -> Floats:
    """NaN where there is nothing to count."""
    wholes = np.asarray(wholes, np.float64)
    return np.asarray(parts) / np.where(wholes == 0, np.nan, wholes)
