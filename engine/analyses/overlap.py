"""How models' trees differ from each other."""

from itertools import combinations

import numpy as np
import pandas as pd

from engine.analyses.accuracy import sentence_scores
from engine.corpus.bootstrap import quotient, ratio_interval
from engine.corpus.comparison import Comparison, among


def jaccard(comparison: Comparison) -> pd.DataFrame:
    """Shared edges over all edges, for each pair among the gold trees, the models and the baselines."""
    tables = comparison.all_trees()
    pairs = list(combinations(tables, 2))
    counts = [_shared_and_all(comparison, tables[first], tables[second]) for first, second in pairs]
    shared, either = (np.column_stack(side) for side in zip(*counts, strict=True))
    return pd.DataFrame(pairs, columns=["model", "other"]).assign(
        sentences=len(comparison),
        shared_edges=shared.sum(axis=0),
        all_edges=either.sum(axis=0),
        **ratio_interval("jaccard", shared, either, comparison.seed),
    )


def paired_differences(comparison: Comparison) -> pd.DataFrame:
    """UUAS of `model` minus UUAS of `other`, and in how many sentences each finds more arcs."""
    pairs = list(combinations(comparison.chosen, 2))
    if not pairs:
        return pd.DataFrame()
    tables = {name: comparison.edges(name) for name in comparison.chosen}
    correct = {name: comparison.by_sentence(table, table["correct"]) for name, table in tables.items()}
    lead = np.column_stack([correct[first] - correct[second] for first, second in pairs])
    gold = comparison.by_sentence(comparison.gold)[:, None]
    return pd.DataFrame(pairs, columns=["model", "other"]).assign(
        sentences=len(comparison),
        **ratio_interval("difference", lead, gold, comparison.seed),
        wins=(lead > 0).sum(axis=0),
        ties=(lead == 0).sum(axis=0),
        losses=(lead < 0).sum(axis=0),
    )


def disagreements(comparison: Comparison, first: str, second: str) -> pd.DataFrame:
    """The sentences where two models' trees differ, those with the most unshared edges first."""
    shared, either = _shared_and_all(comparison, comparison.edges(first), comparison.edges(second))
    table = sentence_scores(comparison, first)[["model", "sent_id", "words", "uuas", "text"]].assign(
        other=second,
        other_uuas=sentence_scores(comparison, second)["uuas"],
        unshared_edges=either - shared,
        jaccard=quotient(shared, either),
    )
    table = table[either > shared].sort_values(["unshared_edges", "jaccard"], ascending=[False, True])
    return table[
        ["model", "other", "sent_id", "words", "unshared_edges", "jaccard", "uuas", "other_uuas", "text"]
    ]


def all_disagreements(comparison: Comparison) -> pd.DataFrame:
    tables = [disagreements(comparison, *pair) for pair in combinations(comparison.chosen, 2)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _shared_and_all(
    comparison: Comparison, first: pd.DataFrame, second: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    shared = comparison.by_sentence(first, among(first, second))
    return shared, comparison.by_sentence(first) + comparison.by_sentence(second) - shared
