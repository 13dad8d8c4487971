"""Counting arcs: by length, by group, and those that two trees share."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.comparison import ADJACENT, Comparison, among
from engine.stats.jackknife import ratio
from engine.stats.shares import pooled_share
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on

LONGEST = 10  # longer arcs are rare, so they count as this long
LENGTH_NAMES = {str(LONGEST): f"{LONGEST}+"}


def capped_length(arcs: pd.DataFrame) -> NDArray[np.int64]:
    return np.minimum(arcs["length"].to_numpy(), LONGEST)


def length_name(length: int) -> str:
    return f"{length}+" if length == LONGEST else str(length)


def gold_of_length(comparison: Comparison, name: str, length: int) -> Focus:
    arcs = comparison.gold[capped_length(comparison.gold) == length]
    return focus_on(comparison, name, f"{comparison.corpus.noun} arcs of length {length_name(length)}", arcs)


def recall(comparison: Comparison, kept: NDArray[np.bool_], groups: NDArray, keys: dict) -> pd.DataFrame:
    gold, count = comparison.gold[kept], groups.max() + 1
    arcs = comparison.by_group(gold, groups, count)
    counts = {"sentences": np.count_nonzero(arcs, axis=0), "gold_edges": arcs.sum(axis=0).astype(int)}
    found = {
        name: comparison.by_group(gold, groups, count, comparison.found(name)[kept])
        for name in comparison.names
    }
    parts = [
        {"model": name, **keys, **counts, "correct": hits.sum(axis=0).astype(int)}
        | pooled_share("recall", hits, arcs)
        | ratio(hits - found[ADJACENT], arcs).interval("margin", -1, 1)
        for name, hits in found.items()
    ]
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def shared_and_all(
    comparison: Comparison, first: pd.DataFrame, second: pd.DataFrame
) -> tuple[NDArray, NDArray]:
    shared = comparison.by_sentence(first, among(first, second))
    return shared, comparison.by_sentence(first) + comparison.by_sentence(second) - shared
