"""A row for each model and pair of words."""

import numpy as np
import pandas as pd

from engine.analyses.common.record import Analysis
from engine.corpus.comparison import Comparison, among


def word_pairs(comparison: Comparison, name: str) -> pd.DataFrame:
    """A row for each pair of scored words. `low` and `high` are their places in the sentence, from 0."""
    corpus = comparison.corpus
    pairs = comparison.pairs(int(corpus.sizes[comparison.indices].max())).sort_values(["low", "high"])
    low, high = pairs["low"].to_numpy(), pairs["high"].to_numpy()
    labels = pd.Series(corpus.labels[np.where(corpus.head[low] == high, low, high)])
    low_given_high, high_given_low = comparison.values(name, pairs)
    return pd.DataFrame(
        {
            "model": name,
            "sent_id": np.array(comparison.ids, object)[pairs["row"]],
            "low": corpus.word[low],
            "high": corpus.word[high],
            "low_word": corpus.forms[low],
            "high_word": corpus.forms[high],
            "low_tag": corpus.tags[low],
            "high_tag": corpus.tags[high],
            "distance": high - low,
            "low_as_target": low_given_high,
            "high_as_target": high_given_low,
            "predicted": among(pairs, comparison.edges(name)),
            "gold": pairs["gold"].to_numpy(),
            "label": labels.where(pairs["gold"].to_numpy()),
        }
    )


def all_word_pairs(comparison: Comparison) -> pd.DataFrame:
    return pd.concat([word_pairs(comparison, name) for name in comparison.chosen], ignore_index=True)


ANALYSIS = Analysis(
    "Pair by pair",
    "Each pair of words, with its score in both directions and whether each tree links it.",
    all_word_pairs,
    None,
    None,
    tab="Pairs",
    has_latex=False,
    pages=("corpus",),
    pickers=("Model",),
)
