"""Do gold pairs score higher than other pairs that stand as far apart? This needs no decoder."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.corpus.bootstrap import interval, quotient, resampled_sums
from engine.corpus.comparison import Comparison

FARTHEST = 8


def score_by_distance(comparison: Comparison, names: Sequence[str] | None = None) -> pd.DataFrame:
    """A pair's score is the mean of its two directions, after the absolute value if that is on."""
    pairs = comparison.pairs(FARTHEST)
    groups = pairs["length"].to_numpy() - 1 + FARTHEST * ~pairs["gold"].to_numpy()
    parts = []
    for name in names or comparison.scoring_models:
        values = comparison.values(name, pairs)
        scores = (np.abs(values) if comparison.decoding.absolute else values).mean(axis=0)
        counts = comparison.by_group(pairs, groups, 2 * FARTHEST, np.isfinite(scores))
        sums = comparison.by_group(pairs, groups, 2 * FARTHEST, np.nan_to_num(scores))
        means = quotient(resampled_sums(sums, comparison.seed), resampled_sums(counts, comparison.seed))
        (gold, other), (gold_counts, other_counts) = np.hsplit(means, 2), np.hsplit(counts, 2)
        with_gold, with_other = np.hsplit(np.count_nonzero(counts, axis=0), 2)
        columns = {
            "model": name,
            "distance": np.arange(1, FARTHEST + 1),
            "sentences": np.count_nonzero(gold_counts + other_counts, axis=0),
            "gold_pairs": gold_counts.sum(axis=0).astype(int),
            "other_pairs": other_counts.sum(axis=0).astype(int),
            **interval("gold_mean", gold, with_gold),
            **interval("other_mean", other, with_other),
            **interval("difference", gold - other, np.minimum(with_gold, with_other)),
        }
        parts.append(pd.DataFrame(columns).query("sentences > 0"))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
