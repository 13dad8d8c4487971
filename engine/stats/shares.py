"""Intervals for shares, which lie between 0 and 1 and stay uncertain when every case agrees."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.stats.estimate import UPPER_QUANTILE, Floats, quotient
from engine.stats.jackknife import jackknife, left_out_sums

FEW = 10  # hits or misses; below it, a share's error is far from normal
NO_CHANGE = 1e-9


def share_of_items(name: str, hits: ArrayLike, items: ArrayLike) -> dict[str, Floats]:
    """Wilson's (1927) interval, from the counts of independent items.

    >>> [end.round(2).item() for end in share_of_items("x", [12], [12]).values()]
    [1.0, 0.76, 1.0]
    """
    share = quotient(hits, items)
    low, high = _wilson(share, items)
    return {name: share, f"{name}_low": low, f"{name}_high": high}


def pooled_share(name: str, hits: ArrayLike, cases: ArrayLike) -> dict[str, Floats]:
    """Σ hits / Σ cases over sentences. They are (sentences, k), or `cases` is (sentences, 1)."""
    return jackknifed_share(name, left_out_sums(hits), left_out_sums(cases))


def jackknifed_share(name: str, hits: Floats, cases: Floats) -> dict[str, Floats]:
    """From sums in the form of `left_out_sums`.

    With few hits or few misses, the jackknife's interval is widened to Wilson's over the sentences.
    """
    estimate = jackknife(quotient(hits, cases), has_part(hits, cases))
    share, low, high = estimate.interval(name, 0, 1).values()
    is_thin = np.minimum(hits[0], cases[0] - hits[0]) < FEW
    least, most = _wilson(share, estimate.units)
    return {
        name: share,
        f"{name}_low": np.where(is_thin, np.minimum(low, least), low),
        f"{name}_high": np.where(is_thin, np.maximum(high, most), high),
    }


def has_part(hits: Floats, cases: Floats) -> NDArray[np.bool_]:
    """For each sentence, whether leaving it out changes either sum."""
    return (np.abs(hits[1:] - hits[0]) > NO_CHANGE) | (np.abs(cases[1:] - cases[0]) > NO_CHANGE)


def _wilson(share: Floats, count: ArrayLike) -> tuple[Floats, Floats]:
    from scipy.special import ndtri

    pull = quotient(ndtri(UPPER_QUANTILE) ** 2, count)
    middle, reach = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    return np.clip((middle - reach) / (1 + pull), 0, share), np.clip((middle + reach) / (1 + pull), share, 1)
