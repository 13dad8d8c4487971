"""A treebank's words, punctuation too, as the flat columns that a search tests."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.corpus import NO_HEAD, Indices
from engine.treebank.blocks import FEATS, ID, LEMMA, MISC
from engine.treebank.normalize import normalize_word
from engine.treebank.sentence import BLANK, ROOT, Sentence, Treebank

LABEL = "label"
ANCHOR = "__0__"  # its form, and all that it has
_FIELDS = {"form": "words", "upos": "upos", "xpos": "xpos", LABEL: "labels"}
# For each word a number, and for each number its value; None where the word lacks the feature.
Column = tuple[Indices, Sequence[str | None]]


class Words:
    """Words are numbered through the whole treebank.

    As in Grew, each sentence begins with an anchor, which is no word but the head of its root.
    """

    def __init__(self, treebank: Treebank) -> None:
        self._sentences, self._is_normalized = treebank.sentences, treebank.normalized
        sizes = 1 + np.fromiter(map(len, self._sentences), np.int64)
        self.starts: Indices = np.cumsum(sizes) - sizes + 1  # each sentence's first word
        self.sentence: Indices = np.repeat(np.arange(len(sizes)), sizes)
        self.is_anchor: NDArray[np.bool_] = np.isin(np.arange(len(self.sentence)), self.starts - 1)
        heads = (
            NO_HEAD if head is None else start - 1 if head == ROOT else start + head
            for each, start in zip(self._sentences, self.starts.tolist(), strict=True)
            for head in (None, *each.heads)
        )
        self.head: Indices = np.fromiter(heads, np.int64)
        self.by_head: Indices = np.argsort(self.head, kind="stable")
        # The dependents of word w are by_head[dependents[w] : dependents[w + 1]].
        self.dependents: Indices = np.searchsorted(self.head[self.by_head], np.arange(len(self.head) + 1))
        self._columns: dict[str, Column] = {}

    @cached_property
    def is_punctuation(self) -> NDArray[np.bool_]:
        return np.fromiter(chain.from_iterable((False, *each.punctuation) for each in self._sentences), bool)

    def having(self, feature: str, values: frozenset[str], negated: bool = False) -> NDArray[np.bool_]:
        """A word that lacks the feature passes neither the test nor its negation, as in Grew."""
        numbers, known = self._column(feature)
        if feature == "form" and self._is_normalized:
            values = frozenset(map(normalize_word, values))
        return np.array([value is not None and (value in values) != negated for value in known])[numbers]

    def _column(self, feature: str) -> Column:
        if feature not in (*_FIELDS, "lemma"):
            numbers, bundles = self._bundles
            return numbers, [bundle.get(feature) for bundle in bundles]
        if feature not in self._columns:
            columns = (
                _cells(each, LEMMA) if feature == "lemma" else getattr(each, _FIELDS[feature])
                for each in self._sentences
            )
            numbers, values = _numbered(columns, ANCHOR if feature == "form" else BLANK)
            self._columns[feature] = (
                numbers,
                [None if v == BLANK and feature != "form" else v for v in values],
            )
        return self._columns[feature]

    @cached_property
    def _bundles(self) -> tuple[Indices, list[dict[str, str]]]:
        """Of a name that both columns have, the value in FEATS counts."""
        both = (map("{}|{}".format, _cells(each, MISC), _cells(each, FEATS)) for each in self._sentences)
        numbers, cells = _numbered(both, BLANK)
        return numbers, [
            dict(part.split("=", 1) for part in cell.split("|") if "=" in part) for cell in cells
        ]


words_of = lru_cache(maxsize=8)(Words)


def _numbered(columns: Iterable[Iterable[str]], anchor: str) -> tuple[Indices, list[str]]:
    numbers, values = pd.factorize(
        np.fromiter(chain.from_iterable((anchor, *each) for each in columns), object)
    )
    return numbers, [unicodedata.normalize("NFC", value) for value in values]


def _cells(sentence: Sentence, column: int) -> Sequence[str]:
    rows = sentence.rows
    if len(rows) != len(sentence):  # multiword tokens and empty nodes have rows too
        rows = tuple(row for row in rows if row[ID].strip().removesuffix(".0").isdigit())
    return [row[column] for row in rows] if len(rows) == len(sentence) else [BLANK] * len(sentence)
