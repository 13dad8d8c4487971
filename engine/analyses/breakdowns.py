"""Arcs by length, by label and by the tags at their ends."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.bootstrap import interval, quotient, ratio_interval, resampled_sums
from engine.corpus.comparison import ADJACENT, Comparison
from engine.corpus.corpus import is_blank

LONGEST = 10  # longer arcs are rare, so they count as this long
TAG_PAIRS = 50


def capped_length(arcs: pd.DataFrame) -> NDArray[np.int64]:
    return np.minimum(arcs["length"].to_numpy(), LONGEST)


def recall_by_length(comparison: Comparison) -> pd.DataFrame:
    gold = comparison.gold
    groups, lengths = pd.factorize(capped_length(gold), sort=True)
    return _recall(comparison, np.ones(len(gold), bool), groups, {"length": lengths})


def recall_by_label(comparison: Comparison, far_only: bool = False) -> pd.DataFrame:
    """The commonest label first. `far_only` leaves out the arcs between neighbours. Empty without labels."""
    kept = comparison.gold["length"].to_numpy() > far_only
    gold = comparison.gold[kept]
    if gold.empty or is_blank(comparison.corpus.labels):
        return pd.DataFrame()
    groups, labels = pd.factorize(comparison.corpus.labels[gold["dependent"].to_numpy()], sort=True)
    mean_length = np.bincount(groups, gold["length"]) / np.bincount(groups)
    table = _recall(comparison, kept, groups, {"label": np.asarray(labels), "mean_length": mean_length})
    return table.sort_values(["gold_edges", "label"], ascending=[False, True], ignore_index=True)


def length_histogram(comparison: Comparison) -> pd.DataFrame:
    """The share of each length among the arcs of the gold trees and of each model."""
    tables = comparison.all_trees()
    count = max(capped_length(table).max() for table in tables.values())
    parts = []
    for name, table in tables.items():
        arcs = comparison.by_group(table, capped_length(table) - 1, count)
        columns = {"model": name, "length": np.arange(1, count + 1), "sentences": len(comparison)}
        shares = ratio_interval("share", arcs, arcs.sum(axis=1, keepdims=True), comparison.seed)
        parts.append(pd.DataFrame({**columns, "edges": arcs.sum(axis=0).astype(int), **shares}))
    return pd.concat(parts, ignore_index=True)


def tag_pairs(comparison: Comparison, edges: pd.DataFrame) -> NDArray[np.int64]:
    """A number for the tags of each edge's left and right word."""
    tags = comparison.corpus.tags
    return tags.codes[edges["low"]].astype(np.int64) * len(tags.categories) + tags.codes[edges["high"]]


def wrong_tag_pairs(comparison: Comparison, names: Sequence[str] | None = None) -> pd.DataFrame:
    """The tag pairs, left word first, that the models most often link wrongly. Empty without tags."""
    tags = comparison.corpus.tags
    tables = {name: comparison.edges(name) for name in names or comparison.chosen}
    errors = np.concatenate([tag_pairs(comparison, table[~table["correct"]]) for table in tables.values()])
    if is_blank(tags) or not len(errors):
        return pd.DataFrame()
    pairs, counts = np.unique(errors, return_counts=True)
    worst = pd.Index(pairs[np.argsort(-counts, kind="stable")[:TAG_PAIRS]])
    left, right = (tags.categories[codes] for codes in np.divmod(worst.to_numpy(), len(tags.categories)))
    parts = []
    for name, table in tables.items():
        groups = worst.get_indexer(pd.Index(tag_pairs(comparison, table)))
        table, groups = table[groups >= 0], groups[groups >= 0]
        linked = comparison.by_group(table, groups, len(worst))
        wrong = comparison.by_group(table, groups, len(worst), ~table["correct"])
        columns = {"model": name, "left": left, "right": right, "sentences": np.count_nonzero(linked, axis=0)}
        columns |= {"edges": linked.sum(axis=0).astype(int), "wrong": wrong.sum(axis=0).astype(int)}
        parts.append(pd.DataFrame(columns | ratio_interval("error_rate", wrong, linked, comparison.seed)))
    return pd.concat(parts, ignore_index=True)


def _recall(comparison: Comparison, kept: NDArray[np.bool_], groups: NDArray, keys: dict) -> pd.DataFrame:
    gold, count = comparison.gold[kept], groups.max() + 1
    arcs = comparison.by_group(gold, groups, count)
    sentences, wholes = np.count_nonzero(arcs, axis=0), resampled_sums(arcs, comparison.seed)
    found = {
        name: resampled_sums(
            comparison.by_group(gold, groups, count, comparison.found(name)[kept]), comparison.seed
        )
        for name in comparison.names
    }
    parts = [
        {"model": name, **keys, "sentences": sentences, "gold_edges": wholes[0].astype(int)}
        | {"correct": sums[0].astype(int)}
        | interval("recall", quotient(sums, wholes), sentences)
        | interval("margin", quotient(sums - found[ADJACENT], wholes), sentences)
        for name, sums in found.items()
    ]
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)
