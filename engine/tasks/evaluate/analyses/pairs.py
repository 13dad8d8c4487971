"""A row for each model and pair of words."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import Comparison, among
from engine.corpus.corpus import NO_HEAD, Indices
from engine.report import charts
from engine.tasks.evaluate.analyses.common.arcs import LONGEST, length_name
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.treebank.blocks import FEATS, LEMMA


def word_pairs(comparison: Comparison, name: str) -> pd.DataFrame:
    """A row for each pair of scored words. `low` and `high` are their places in the sentence, from 0."""
    corpus = comparison.corpus
    pairs = comparison.pairs().sort_values(["low", "high"])
    low, high = pairs["low"].to_numpy(), pairs["high"].to_numpy()
    labels = pd.Series(corpus.labels[np.where(corpus.head[low] == high, low, high)])
    low_given_high, high_given_low = comparison.values(name, pairs)
    if comparison.spec(name).left_to_right:  # its matrix mirrors the one direction that it can measure
        low_given_high[:] = np.nan
    lemmas, features = map(corpus.cells, (LEMMA, FEATS))
    directions = np.array(["head-initial", "head-final"], object)[(corpus.head[low] == high).astype(int)]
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
            "head_direction": pd.Series(directions).where(pairs["gold"].to_numpy()),
            "tree_distance": tree_distances(corpus.head, low, high),
            "low_lemma": lemmas[low],
            "high_lemma": lemmas[high],
            "low_features": features[low],
            "high_features": features[high],
            **{
                f"{end}_{covariate}": values[words]
                for covariate, values in corpus.covariates.items()
                for end, words in (("low", low), ("high", high))
            },
        },
        copy=False,
    )


def tree_distances(head: Indices, low: Indices, high: Indices) -> pd.arrays.IntegerArray:
    """The arcs on the path between two words; missing where they hang from different roots."""
    depth, above = np.zeros(len(head), np.int64), head.copy()
    while (climbing := above != NO_HEAD).any():
        depth += climbing
        above[climbing] = head[above[climbing]]
    ends, steps = np.stack([low, high]), np.zeros(len(low), np.int64)
    apart = np.arange(len(low))
    while len(apart := apart[(ends[0, apart] != ends[1, apart]) & depth[ends[:, apart]].any(axis=0)]):
        deeper = depth[ends[:, apart]].argmax(axis=0)
        ends[deeper, apart] = head[ends[deeper, apart]]
        steps[apart] += 1
    return pd.arrays.IntegerArray(steps, ends[0] != ends[1])


def overview(table: pd.DataFrame, legend: charts.Legend) -> go.Figure:
    scores = table[["low_as_target", "high_as_target"]].mean(axis=1)
    steps = table["tree_distance"].clip(upper=LONGEST)
    means = scores.groupby([steps, table["model"]]).mean().rename("score").reset_index()
    titles = (f"Distance in the {legend.noun} tree", "Mean score")
    return charts.bars(means, means["tree_distance"].map(length_name), "score", legend, titles)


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
    overview=overview,
)
