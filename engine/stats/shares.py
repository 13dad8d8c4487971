"""Intervals for shares, which lie between 0 and 1 and stay uncertain when every case agrees."""

import numpy as np
from numpy.typing import ArrayLike

from engine.stats.estimate import ROUNDING, UPPER_QUANTILE, Floats, quotient
from engine.stats.jackknife import ratio

FEW = 10  # hits or misses; below it, a share's error is far from normal


def share_of_items(name: str, hits: ArrayLike, items: ArrayLike) -> dict[str, Floats]:
    """Wilson's (1927) interval, from the counts of independent items.

    >>> [end.round(2).item() for end in share_of_items("x", [12], [12]).values()]
    [1.0, 0.76, 1.0]
    """
    share = quotient(hits, items)
    low, high = _wilson(share, items)
    return {name: share, f"{name}_low": low, f"{name}_high": high}


def pooled_share(name: str, hits: ArrayLike, cases: ArrayLike) -> dict[str, Floats]:
    """Σ hits / Σ cases over sentences, by the jackknife. They are (sentences, k), or `cases` (sentences, 1).

    Where the jackknife has too little spread to go by, it is widened to Wilson's interval over the sentences.
    """
    estimate, total = ratio(hits, cases), np.sum(hits, axis=0)
    share, low, high = estimate.interval(name, 0, 1).values()
    is_thin = (np.minimum(total, np.sum(cases, axis=0) - total) < FEW) | (estimate.error <= ROUNDING)
    least, most = _wilson(share, estimate.units)
    return {
        name: share,
        f"{name}_low": np.where(is_thin, np.minimum(low, least), low),
        f"{name}_high": np.where(is_thin, np.maximum(high, most), high),
    }


def _wilson(share: Floats, count: ArrayLike) -> tuple[Floats, Floats]:
    from scipy.special import ndtri

    pull = quotient(ndtri(UPPER_QUANTILE) ** 2, count)
    middle, reach = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    return np.clip((middle - reach) / (1 + pull), 0, share), np.clip((middle + reach) / (1 + pull), share, 1)
