"""From a bar, a point or a cell to the sentences behind it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.analyses.accuracy import sentence_scores
from engine.analyses.breakdowns import LONGEST, capped_length
from engine.corpus.comparison import Comparison, among
from engine.export.diagram import Diagram
from engine.sentence.trees import diagram_of
from engine.treebank.sentence import Edge
from engine.trees.decoding import Decoding


@dataclass(frozen=True, eq=False)
class Focus:
    """Sentences under one model or two, and the arcs in question."""

    comparison: Comparison
    models: tuple[str, ...]
    title: str
    arcs: pd.DataFrame | None = None  # rows of an edge table; only their sentences are meant
    sent_id: str = ""  # only this sentence

    def sentences(self, word: str = "", label: str = "", uuas: tuple[float, float] = (0, 1)) -> pd.DataFrame:
        """Indexed by row, with the most arcs in question first. `word` is a word in any case, or an id."""
        comparison, corpus = self.comparison, self.comparison.corpus
        table = sentence_scores(comparison, self.models[0])[["sent_id", "words", "uuas", "margin", "text"]]
        keep = table["uuas"].between(*uuas) | (uuas == (0, 1))
        if self.sent_id:
            keep &= table["sent_id"] == self.sent_id
        if wanted := word.strip().casefold():
            forms = [form for form in corpus.forms.categories if form.casefold() == wanted]
            has_word = np.isin(comparison.indices, corpus.sentence[corpus.forms.isin(forms)])
            keep &= has_word | (table["sent_id"].str.casefold() == wanted)
        if label:
            keep &= np.isin(comparison.indices, corpus.sentence[corpus.labels == label])
        if self.arcs is None:
            return table[keep]
        table.insert(2, "arcs_in_question", counts := comparison.by_sentence(self.arcs))
        return table[keep & (counts > 0)].sort_values("arcs_in_question", ascending=False, kind="stable")

    def arcs_in(self, row: int) -> frozenset[Edge]:
        """The arcs in question in one sentence, as places in that sentence."""
        if self.arcs is None:
            return frozenset()
        ends = self.arcs.loc[self.arcs["row"] == row, ["low", "high"]].to_numpy()
        return frozenset((low, high) for low, high in self.comparison.corpus.word[ends].tolist())

    def diagram(self, row: int) -> Diagram:
        comparison, index = self.comparison, self.comparison.indices[row]
        scored = [comparison.ledgers[name].scores[index] for name in self.models]
        sentence = comparison.corpus.treebank.sentences[index]
        return diagram_of(sentence, scored, comparison.decoding, self.arcs_in(row))


def length_name(length: int) -> str:
    return f"{length}+" if length == LONGEST else str(length)


def whole(comparison: Comparison, name: str) -> Focus:
    return _focus(comparison, name, "all sentences")


def one_sentence(comparison: Comparison, name: str, sent_id: str) -> Focus:
    return replace(_focus(comparison, name, "one sentence"), sent_id=sent_id)


def decoded_by(comparison: Comparison, name: str, decoder: str, symmetrize: str, sign: str) -> Focus:
    decoding = Decoding(decoder, symmetrize, sign == "abs")
    return _focus(replace(comparison, decoding=decoding), name, f"decoded by {decoding}")


def gold_of_length(comparison: Comparison, name: str, length: int) -> Focus:
    arcs = comparison.gold[capped_length(comparison.gold) == length]
    return _focus(comparison, name, f"{comparison.corpus.noun} arcs of length {length_name(length)}", arcs)


def gold_with_label(comparison: Comparison, name: str, label: str, far_only: bool = False) -> Focus:
    gold = comparison.gold
    has_label = comparison.corpus.labels[gold["dependent"].to_numpy()] == label
    what = f"{label} arcs" + " longer than 1" * far_only
    return _focus(comparison, name, what, gold[has_label & (gold["length"] > far_only)])


def edges_of_length(comparison: Comparison, name: str, length: int) -> Focus:
    if name == comparison.gold_name:
        return gold_of_length(comparison, comparison.chosen[0], length)
    edges = comparison.edges(name)
    what = f"its arcs of length {length_name(length)}"
    return _focus(comparison, name, what, edges[capped_length(edges) == length])


def wrong_between(comparison: Comparison, name: str, left: str, right: str) -> Focus:
    edges, tags = comparison.edges(name), comparison.corpus.tags
    is_pair = (tags[edges["low"].to_numpy()] == left) & (tags[edges["high"].to_numpy()] == right)
    return _focus(comparison, name, f"wrong links from {left} to {right}", edges[is_pair & ~edges["correct"]])


def at_distance(comparison: Comparison, name: str, distance: int, kind: str) -> Focus:
    """The gold arcs that long; for the kind "other", the pairs that the model links all the same."""
    if kind != "other":
        return gold_of_length(comparison, name, distance)
    edges = comparison.edges(name)
    wrong = edges[~edges["correct"] & (edges["length"] == distance)]
    return _focus(comparison, name, f"other pairs at distance {distance} that it links", wrong)


def unshared(comparison: Comparison, first: str, second: str) -> Focus:
    """The edges that only one of two trees has. Either may be the gold tree."""
    trees, titles = comparison.all_trees(), comparison.titles
    ours, theirs = trees[first], trees[second]
    arcs = pd.concat([ours[~among(ours, theirs)], theirs[~among(theirs, ours)]])
    models = tuple(name for name in (first, second) if name != comparison.gold_name)
    return Focus(comparison, models, f"{titles[first]} and {titles[second]}: arcs that only one has", arcs)


def _focus(comparison: Comparison, name: str, what: str, arcs: pd.DataFrame | None = None) -> Focus:
    return Focus(comparison, (name,), f"{comparison.titles[name]}: {what}", arcs)
