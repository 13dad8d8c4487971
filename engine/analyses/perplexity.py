"""Does a model find more arcs where it is surer of the words? By sentence, and from model to model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.analyses.accuracy import log_likelihoods, sentence_scores, uuas_columns
from engine.corpus.bootstrap import interval, quotient, ratio_interval, resampled_sums
from engine.corpus.comparison import Comparison

FEWEST_POINTS = 3
NO_SPREAD = 1e-12


def perplexity_points(comparison: Comparison, name: str) -> pd.DataFrame:
    """The rows of `sentence_scores` that have both a UUAS and a perplexity."""
    table = sentence_scores(comparison, name)
    return table[np.isfinite(table["uuas"] + table["log_perplexity"])]


def perplexity_fit(comparison: Comparison, names: Sequence[str] | None = None) -> pd.DataFrame:
    """The least-squares line of a sentence's UUAS on its log pseudo-perplexity, for models that have one."""
    parts = []
    for name in names or comparison.chosen:
        points = perplexity_points(comparison, name)
        if len(points) < FEWEST_POINTS or points["log_perplexity"].nunique() < 2:
            continue
        x, y = points["log_perplexity"].to_numpy(), points["uuas"].to_numpy()
        means = resampled_sums(np.column_stack([x, y, x * x, x * y, y * y]), comparison.seed) / len(points)
        mean_x, mean_y, mean_xx, mean_xy, mean_yy = np.hsplit(means, 5)
        spreads = np.stack([mean_xx - mean_x**2, mean_yy - mean_y**2])
        spread_x, spread_y = np.where(spreads < NO_SPREAD, 0, spreads)
        covariance = mean_xy - mean_x * mean_y
        slope = quotient(covariance, spread_x)
        columns = {"model": name, "sentences": len(points), "intercept": (mean_y - slope * mean_x)[0]}
        columns |= interval("slope", slope, len(points))
        columns |= interval("r_squared", quotient(covariance**2, spread_x * spread_y), len(points))
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def checkpoints(comparison: Comparison) -> pd.DataFrame:
    """UUAS and the pseudo-perplexity of the whole corpus, for the chosen models in their order."""
    names = comparison.chosen
    losses = -np.column_stack([log_likelihoods(comparison, name) for name in names])
    words = comparison.corpus.sizes[comparison.indices][:, None]
    logs = ratio_interval("perplexity", losses, words, comparison.seed)
    return pd.DataFrame(
        {
            "model": names,
            **uuas_columns(comparison, [comparison.edges(name) for name in names]),
            **{column: np.exp(values) for column, values in logs.items()},
        }
    )
