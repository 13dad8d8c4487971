"""Sentences as flat arrays of numbers: what the compiled code reads, and what travels to a worker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.errors import CpmiError
from engine.treebank.sentence import BLANK, Sentence

NULL, ROOT_SYMBOL, UNKNOWN, FIRST_SYMBOL = range(4)  # forms and tags count from FIRST_SYMBOL
NO_HEAD = -1
MOST_LABELS = 500


class EncodedTrees(NamedTuple):
    """One entry a word. Sentence i is `starts[i]:starts[i + 1]`."""

    starts: np.ndarray
    forms: np.ndarray
    tags: np.ndarray
    punctuation: np.ndarray
    heads: np.ndarray  # from 1 within the sentence; 0 is the root; or NO_HEAD
    labels: np.ndarray


@dataclass(frozen=True)
class Vocabulary:
    forms: dict[str, int]
    tags: dict[str, int]
    labels: dict[str, int]

    @classmethod
    def of(cls, training: Sequence[Sentence]) -> "Vocabulary":
        labels = sorted({label for sentence in training for label in sentence.labels})
        if len(labels) > MOST_LABELS:
            raise CpmiError(f"The parser takes at most {MOST_LABELS} different labels, not {len(labels):,}.")
        return cls(
            _numbered((word for sentence in training for word in sentence.words), FIRST_SYMBOL),
            _numbered((tag for sentence in training for tag in _tags(sentence)), FIRST_SYMBOL),
            _numbered(labels, 0),
        )

    def encode(self, sentences: Sequence[Sentence]) -> EncodedTrees:
        columns = (
            np.cumsum([0, *map(len, sentences)]),
            [self.forms.get(word, UNKNOWN) for sentence in sentences for word in sentence.words],
            [self.tags.get(tag, UNKNOWN) for sentence in sentences for tag in _tags(sentence)],
            [flag for sentence in sentences for flag in sentence.punctuation],
            [NO_HEAD if head is None else head + 1 for sentence in sentences for head in sentence.heads],
            [self.labels.get(label, -1) for sentence in sentences for label in sentence.labels],
        )
        return EncodedTrees(*(np.array(column, np.int32) for column in columns))


def _tags(sentence: Sentence) -> tuple[str, ...]:
    return sentence.xpos if all(tag == BLANK for tag in sentence.upos) else sentence.upos


def _numbered(symbols: Iterable[str], first: int) -> dict[str, int]:
    return {symbol: number for number, symbol in enumerate(dict.fromkeys(symbols), first)}
