"""From a bar, a point or a cell to the sentences behind it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison, among
from engine.corpus.search import have_phrase
from engine.report.diagram import Diagram
from engine.tasks.evaluate.analyses.common.uuas import sentence_scores
from engine.tasks.sentence.trees import diagram_of
from engine.treebank.sentence import Edge


@dataclass(frozen=True, eq=False)
class Focus:
    """Sentences under one model or two, and the arcs in question."""

    comparison: Comparison
    models: tuple[str, ...]
    title: str
    arcs: pd.DataFrame | None = None  # rows of an edge table; only their sentences are meant
    sent_id: str = ""  # only this sentence

    def sentences(self, word: str = "", label: str = "", uuas: tuple[float, float] = (0, 1)) -> pd.DataFrame:
        """Indexed by row, with the most arcs in question first. `word` is a word, a phrase or an id."""
        comparison, corpus = self.comparison, self.comparison.corpus
        table = sentence_scores(comparison, self.models[0])[["sent_id", "words", "uuas", "margin", "text"]]
        keep = table["uuas"].between(*uuas) | (uuas == (0, 1))
        if self.sent_id:
            keep &= table["sent_id"] == self.sent_id
        if wanted := word.strip().casefold():
            has_word = have_phrase((corpus.treebank.sentences[index] for index in comparison.indices), word)
            keep &= (table["sent_id"].str.casefold() == wanted) | np.array(has_word)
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


def focus_on(
    comparison: Comparison, name: str, what: str = "all sentences", arcs: pd.DataFrame | None = None
) -> Focus:
    return Focus(comparison, (name,), f"{comparison.titles[name]}: {what}", arcs)


def focus_on_two(
    comparison: Comparison, first: str, second: str, arcs: pd.DataFrame, what: str, alike: str
) -> Focus:
    """The arcs in which two trees differ. With none, they are `alike`. Either may be the gold tree."""
    models = tuple(name for name in (first, second) if name != comparison.gold_name)
    both = f"{comparison.titles[first]} and {comparison.titles[second]}"
    if arcs.empty:
        return Focus(comparison, models, f"{both}: {alike} in every sentence")
    return Focus(comparison, models, f"{both}: {what}", arcs)


def unshared(comparison: Comparison, first: str, second: str) -> Focus:
    """The edges that only one of two trees has."""
    trees = comparison.all_trees()
    ours, theirs = trees[first], trees[second]
    arcs = pd.concat([ours[~among(ours, theirs)], theirs[~among(theirs, ours)]])
    return focus_on_two(comparison, first, second, arcs, "arcs that only one has", "the same arcs")
