"""95% percentile intervals, by resampling sentences. One seed gives one set of resamples: all is paired."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
ROWS_AT_ONCE = 100
Floats = NDArray[np.float64]


def resampled_sums(columns: ArrayLike, seed: int) -> Floats:
    """(sentences, k) → (1 + RESAMPLES, k): the column sums of the data, and then of each resample."""
    values = np.asarray(columns, np.float64)
    draws = resamples(len(values), seed)
    parts = (draws[start : start + ROWS_AT_ONCE] @ values for start in range(0, len(draws), ROWS_AT_ONCE))
    return np.concatenate(list(parts))


def resampled_group_sums(
    rows: ArrayLike, groups: ArrayLike, weights: ArrayLike, shape: tuple[int, int], seed: int
) -> Floats:
    """`resampled_sums` of the (sentences, groups) table in which each weight adds to one cell."""
    from scipy.sparse import csc_array

    table = csc_array((np.asarray(weights, np.float64), (groups, rows)), shape=shape[::-1])
    draws = resamples(shape[0], seed)
    parts = (table @ draws[start : start + ROWS_AT_ONCE].T for start in range(0, len(draws), ROWS_AT_ONCE))
    return np.hstack(list(parts)).T


def quotient(parts: ArrayLike, wholes: ArrayLike) -> Floats:
    """NaN where there is nothing to count."""
    wholes = np.asarray(wholes, np.float64)
    return np.asarray(parts) / np.where(wholes == 0, np.nan, wholes)


def interval(name: str, statistic: Floats, sentences: ArrayLike) -> dict[str, Floats]:
    """The columns `name`, `name_low` and `name_high`, from a statistic of `resampled_sums`.

    One sentence shows no spread, so it gets no interval. Resamples without the group are set aside.
    """
    ordered = np.sort(statistic[1:], axis=0)  # NaN goes last
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=0) - 1, 0)
    tail = np.round(0.025 * last).astype(int)
    low, high = np.take_along_axis(ordered, np.stack([tail, last - tail]), axis=0)
    has_spread = np.where(np.asarray(sentences) > 1, 1, np.nan)
    return {name: statistic[0], f"{name}_low": low * has_spread, f"{name}_high": high * has_spread}


def ratio_interval(name: str, parts: ArrayLike, wholes: ArrayLike, seed: int) -> dict[str, Floats]:
    """For Σ parts / Σ wholes. Both are (sentences, k), or `wholes` is (sentences, 1)."""
    statistic = quotient(resampled_sums(parts, seed), resampled_sums(wholes, seed))
    return interval(name, statistic, np.count_nonzero(wholes, axis=0))


@lru_cache(maxsize=4)
def resamples(sentences: int, seed: int) -> NDArray[np.uint8]:
    """How often each resample holds each sentence. The first row is the data itself."""
    generator = np.random.default_rng([seed % 2**64, sentences])
    draws = np.ones((1 + RESAMPLES, sentences), np.uint8)
    for row in draws[1:]:
        row[:] = np.bincount(generator.integers(sentences, size=sentences), minlength=sentences)
    return draws
