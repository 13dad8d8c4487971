"""A treebank under an annotation scheme, as flat arrays that analyses index without a loop."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.schemes.second_gold import with_trees_from
from engine.schemes.transform import transform_treebank
from engine.treebank.detect import treebank_language
from engine.treebank.frequency import probabilities
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import BLANK, Treebank
from engine.treebank.summary import repeated_ids_warning
from engine.treebank.writer import word_cells

Indices = NDArray[np.int64]
NO_HEAD = -1


@dataclass(frozen=True)
class Scheme:
    """The trees of a second file, if there is one, and then the rules in their order."""

    rules: tuple[str, ...] = ()
    second_gold: Treebank | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return (self.second_gold.name, *self.rules) if self.second_gold else self.rules


AS_ANNOTATED = Scheme()


class Corpus:
    """Scored words are numbered through the whole treebank, so an arc's length is `high - low`."""

    def __init__(self, source: Treebank, scheme: Scheme = AS_ANNOTATED) -> None:
        self.source, self.scheme = source, scheme
        self.treebank = source
        if second := scheme.second_gold:
            self.treebank = with_trees_from(
                source, normalize_treebank(second) if source.normalized else second
            )
        self.warnings: tuple[str, ...] = ()
        if scheme.rules:
            transformed = transform_treebank(self.treebank, scheme.rules, warn=False)
            self.treebank, self.warnings = transformed.treebank, transformed.warnings
        if warning := repeated_ids_warning(source):
            self.warnings += (warning,)
        sentences = self.treebank.sentences
        self.sizes = np.fromiter(map(len, sentences), np.int64)  # with punctuation
        self._starts = np.cumsum(self.sizes) - self.sizes
        self._is_scored = ~np.fromiter(chain.from_iterable(each.punctuation for each in sentences), bool)
        self._numbers = np.cumsum(self._is_scored) - 1
        # For each scored word: its sentence, its place there, and the number of its head.
        self.sentence: Indices = np.repeat(np.arange(len(sentences)), self.sizes)[self._is_scored]
        self.word: Indices = np.flatnonzero(self._is_scored) - self._starts[self.sentence]
        heads = np.array([s.arcs.get(word, NO_HEAD) for s in sentences for word in s.scored], np.int64)
        self.head: Indices = np.where(heads == NO_HEAD, NO_HEAD, self.numbers(self.sentence, heads))

    @property
    def noun(self) -> str:
        return self.treebank.noun

    def numbers(self, sentences: Indices, words: NDArray[np.integer]) -> Indices:
        """The running numbers of scored words."""
        return self._numbers[self._starts[sentences] + words]

    def is_gold(self, low: Indices, high: Indices) -> NDArray[np.bool_]:
        return (self.head[low] == high) | (self.head[high] == low)

    def tag_pairs(self, pairs: pd.DataFrame) -> Indices:
        """A number for the tags of each pair's left and right word."""
        codes = self.tags.codes.astype(np.int64)
        return codes[pairs["low"]] * len(self.tags.categories) + codes[pairs["high"]]

    def kinds(self, pairs: pd.DataFrame) -> Indices:
        """A number for each pair's distance and two tags together."""
        return self.tag_pairs(pairs) + pairs["length"].to_numpy() * len(self.tags.categories) ** 2

    def cells(self, column: int) -> pd.Categorical:
        """A column that only the file's rows hold, such as the lemmas."""
        return self._of_scored(word_cells(each, column) for each in self.treebank.sentences)

    @cached_property
    def covariates(self) -> dict[str, NDArray]:
        """What a word's score may owe to the word alone. Frequency is on the Zipf scale: log₁₀ in 10⁹."""
        words, codes = self.forms.categories, self.forms.codes
        frequencies = 9 + np.log10(probabilities(words, treebank_language(self.source)))
        return {"log_frequency": frequencies.round(2)[codes], "characters": words.str.len().to_numpy()[codes]}

    @cached_property
    def forms(self) -> pd.Categorical:
        return self._column("words")

    @cached_property
    def labels(self) -> pd.Categorical:
        return self._column("labels")

    @cached_property
    def tags(self) -> pd.Categorical:
        """UPOS, or XPOS where that is all the file has."""
        upos = self._column("upos")
        return self._column("xpos") if is_blank(upos) else upos

    def _column(self, name: str) -> pd.Categorical:
        return self._of_scored(getattr(each, name) for each in self.treebank.sentences)

    def _of_scored(self, columns: Iterable[Iterable[str]]) -> pd.Categorical:
        return pd.Categorical(np.fromiter(chain.from_iterable(columns), object)[self._is_scored])


def is_blank(column: pd.Categorical) -> bool:
    return set(column.categories) <= {BLANK}
