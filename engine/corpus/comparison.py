"""Models' trees beside the gold trees, as tidy edge tables. Every analysis starts here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from engine.corpus.corpus import NO_HEAD, Corpus, Indices
from engine.corpus.ledger import Ledger
from engine.corpus.selection import sentence_id
from engine.models.spec import ModelSpec
from engine.report.tables import Source
from engine.scoring.scores import Scores, decoding_for
from engine.trees.decoding import Decoding

ADJACENT = "adjacent"


@dataclass(frozen=True, eq=False)
class Comparison:
    """In its tables, `row` is a place in `indices`; `low` and `high` are the corpus's word numbers."""

    corpus: Corpus
    indices: list[int]  # of the sentences, in the treebank
    ledgers: dict[str, Ledger]  # by name: the chosen models, then the other baselines
    chosen: tuple[str, ...]
    decoding: Decoding
    versus: dict[str, "Comparison"] = field(default_factory=dict)  # on other treebanks or schemes, by name
    source: Source | None = None  # of the report that it belongs to
    comment: str = ""  # the one to group sentences by, if not by each
    _edges: dict[tuple[str, Decoding], pd.DataFrame] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.indices)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.ledgers)

    @property
    def scoring_models(self) -> tuple[str, ...]:
        """The chosen models that are no baselines."""
        return tuple(name for name in self.chosen if not self.spec(name).is_baseline)

    @property
    def gold_name(self) -> str:
        return f"{self.corpus.noun} trees"

    @property
    def titles(self) -> dict[str, str]:
        return {self.gold_name: self.gold_name.capitalize()} | titles_of(map(self.spec, self.names))

    def spec(self, name: str) -> ModelSpec:
        return self.ledgers[name].spec

    def scores(self, name: str) -> list[Scores]:
        return [self.ledgers[name].scores[index] for index in self.indices]

    @cached_property
    def ids(self) -> list[str]:
        return [sentence_id(self.corpus.treebank, index) for index in self.indices]

    @cached_property
    def gold(self) -> pd.DataFrame:
        """A row for each gold arc: row, low, high, length, dependent."""
        dependent = np.flatnonzero((self._row_of_word >= 0) & (self.corpus.head != NO_HEAD))
        head = self.corpus.head[dependent]
        return self._table(np.minimum(dependent, head), np.maximum(dependent, head), dependent=dependent)

    def edges(self, name: str, decoding: Decoding | None = None) -> pd.DataFrame:
        """A row for each edge of the model's trees: row, low, high, length, correct, right_head."""
        key = (name, decoding or self.decoding)
        if key not in self._edges:
            places, counts = self.ledgers[name].edges(self.indices, key[1])
            sentences = np.repeat(self.indices, counts)
            word, head = (self.corpus.numbers(sentences, end) for end in places.T)
            self._edges[key] = self._table(
                np.minimum(word, head),
                np.maximum(word, head),
                correct=self.corpus.is_gold(word, head),
                right_head=(self.corpus.head[word] == head) & self.spec(name).is_directed,
            )
        return self._edges[key]

    def all_trees(self) -> dict[str, pd.DataFrame]:
        """The edge tables of the gold trees, and of every model and baseline."""
        return {self.gold_name: self.gold} | {name: self.edges(name) for name in self.names}

    def found(self, name: str) -> NDArray[np.bool_]:
        """For each gold arc, whether the model has it."""
        return among(self.gold, self.edges(name))

    def words(self) -> pd.DataFrame:
        """A row for each scored word: row, and its number in the corpus."""
        number = np.flatnonzero(self._row_of_word >= 0)
        return pd.DataFrame({"row": self._row_of_word[number], "number": number})

    def pairs(self, longest: int | None = None) -> pd.DataFrame:
        """A row for each pair of scored words up to that far apart: row, low, high, length, gold."""
        rows, longest = self._row_of_word, longest or int(self.corpus.sizes[self.indices].max())
        starts = [np.flatnonzero((rows[:-d] == rows[d:]) & (rows[d:] >= 0)) for d in range(1, longest + 1)]
        low = np.concatenate(starts)
        high = low + np.repeat(np.arange(1, longest + 1), [len(each) for each in starts])
        return self._table(low, high, gold=self.corpus.is_gold(low, high))

    def values(self, name: str, pairs: pd.DataFrame) -> NDArray[np.float64]:
        """(2, pairs): the matrix at [low, high], and at [high, low]."""
        low, high = self.corpus.word[pairs["low"]], self.corpus.word[pairs["high"]]
        return both_ways(self.scores(name), pairs["row"].to_numpy(), low, high)

    def pair_scores(self, name: str, pairs: pd.DataFrame) -> NDArray[np.float64]:
        """The mean of each pair's two directions, or the one that it has, after any absolute value."""
        values = self.values(name, pairs)
        values = np.where(np.isnan(values), values[::-1], values)
        return (np.abs(values) if decoding_for(self.spec(name), self.decoding).absolute else values).mean(
            axis=0
        )

    def by_sentence(self, table: pd.DataFrame, weights: ArrayLike | None = None) -> Indices:
        """How many of the table's rows each sentence has; with `weights`, how many of those that are true."""
        return np.bincount(table["row"], weights, len(self)).astype(np.int64)

    def by_group(
        self, table: pd.DataFrame, groups: ArrayLike, count: int, weights: ArrayLike | None = None
    ) -> NDArray[np.float64]:
        """(sentences, count): the sum of `weights` over the table's rows in each of the numbered groups."""
        cells = table["row"].to_numpy() * count + np.asarray(groups)
        sums = np.bincount(cells, weights, len(self) * count)
        return sums.reshape(len(self), count).astype(np.float64)

    @cached_property
    def _row_of_word(self) -> Indices:
        rows = np.full(len(self.corpus.treebank), -1)
        rows[self.indices] = np.arange(len(self))
        return rows[self.corpus.sentence]

    def _table(self, low: Indices, high: Indices, **more: NDArray) -> pd.DataFrame:
        columns = {"row": self._row_of_word[low], "low": low, "high": high, "length": high - low}
        return pd.DataFrame(columns | more)


def titles_of(specs: Iterable[ModelSpec]) -> dict[str, str]:
    """What to call each model. Two that share a title, such as checkpoints, go by their names."""
    titles = {spec.name: spec.title for spec in specs}
    uses = Counter(titles.values())
    return {name: title if uses[title] == 1 else name for name, title in titles.items()}


def both_ways(scores: Sequence[Scores], rows: Indices, low: Indices, high: Indices) -> NDArray[np.float64]:
    """(2, pairs): the matrix of `scores[row]` at [low, high], and at [high, low]."""
    flat = np.concatenate([each.matrix.ravel() for each in scores])
    sizes = np.array([len(each.matrix) for each in scores])
    start, size = (np.cumsum(sizes**2) - sizes**2)[rows], sizes[rows]
    return np.stack([flat[start + low * size + high], flat[start + high * size + low]])


def among(edges: pd.DataFrame, others: pd.DataFrame) -> NDArray[np.bool_]:
    """For each of the first table's edges, whether the second has it too."""
    ours, theirs = (pd.Index(t["low"].to_numpy() << 32 | t["length"].to_numpy()) for t in (edges, others))
    return ours.isin(theirs)
