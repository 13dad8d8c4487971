"""From a bar, a point or a cell to the sentences behind it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.studies.accuracy import sentence_scores
from engine.studies.breakdowns import capped_length
from engine.studies.comparison import Comparison, among
from engine.studies.overlap import disagreements
from engine.treebank.sentence import Edge


@dataclass(frozen=True, eq=False)
class Focus:
    """Sentences under one model, and the arcs in question."""

    model: str
    arcs: pd.DataFrame | None = None  # rows of an edge table; None stands for every sentence
    other: str | None = None  # a second model, drawn in place of the gold tree
    rows: tuple[int, ...] = ()  # only these sentences


def gold_of_length(comparison: Comparison, name: str, length: int) -> Focus:
    return Focus(name, comparison.gold[capped_length(comparison.gold) == length])


def gold_with_label(comparison: Comparison, name: str, label: str, far_only: bool = False) -> Focus:
    gold = comparison.gold
    has_label = comparison.corpus.labels[gold["dependent"].to_numpy()] == label
    return Focus(name, gold[has_label & (gold["length"] > far_only)])


def edges_of_length(comparison: Comparison, name: str, length: int) -> Focus:
    if name == comparison.gold_name:
        return gold_of_length(comparison, comparison.chosen[0], length)
    edges = comparison.edges(name)
    return Focus(name, edges[capped_length(edges) == length])


def wrong_between(comparison: Comparison, name: str, left: str, right: str) -> Focus:
    edges, tags = comparison.edges(name), comparison.corpus.tags
    is_pair = (tags[edges["low"].to_numpy()] == left) & (tags[edges["high"].to_numpy()] == right)
    return Focus(name, edges[is_pair & ~edges["correct"]])


def at_distance(comparison: Comparison, name: str, distance: int, gold: bool) -> Focus:
    """The gold arcs that long, or the other pairs that far apart which the model links all the same."""
    arcs = comparison.gold if gold else comparison.edges(name).query("not correct")
    return Focus(name, arcs[arcs["length"] == distance])


def unshared(comparison: Comparison, first: str, second: str) -> Focus:
    """The edges that only one of two trees has. Either may be the gold tree."""
    if first == comparison.gold_name:
        first, second = second, first
    trees = comparison.all_trees()
    ours, theirs = trees[first], trees[second]
    arcs = pd.concat([ours[~among(ours, theirs)], theirs[~among(theirs, ours)]])
    return Focus(first, arcs, None if second == comparison.gold_name else second)


def sentences_in(
    comparison: Comparison, focus: Focus, word: str = "", label: str = "", uuas: tuple[float, float] = (0, 1)
) -> pd.DataFrame:
    """Indexed by row; those with the most arcs in question come first. A word matches in any case."""
    corpus = comparison.corpus
    table = sentence_scores(comparison, focus.model)[["sent_id", "text", "words", "uuas", "margin"]]
    keep = table["uuas"].between(*uuas) | (uuas == (0, 1))
    if focus.other:
        table["other_uuas"] = disagreements(comparison, focus.model, focus.other)["other_uuas"]
    if focus.rows:
        keep &= table.index.isin(focus.rows)
    if wanted := word.strip().casefold():
        forms = [form for form in corpus.forms.categories if form.casefold() == wanted]
        keep &= np.isin(comparison.indices, corpus.sentence[corpus.forms.isin(forms)]) | (
            table["sent_id"].str.casefold() == wanted
        )
    if label:
        keep &= np.isin(comparison.indices, corpus.sentence[corpus.labels == label])
    if focus.arcs is None:
        return table[keep]
    table["arcs"] = comparison.by_sentence(focus.arcs)
    return table[keep & (table["arcs"] > 0)].sort_values("arcs", ascending=False, kind="stable")


def arcs_in(comparison: Comparison, focus: Focus, row: int) -> frozenset[Edge]:
    """The arcs in question in one sentence, as places in that sentence."""
    if focus.arcs is None:
        return frozenset()
    ends = focus.arcs.loc[focus.arcs["row"] == row, ["low", "high"]].to_numpy()
    return frozenset((low, high) for low, high in comparison.corpus.word[ends].tolist())
