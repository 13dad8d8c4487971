"""What an ingredient of a recipe is, and all that it may know of a sentence: no tag, and no tree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.treebank.frequency import probabilities
from engine.treebank.sentence import Sentence

Floats = NDArray[np.float64]
COMMON, RARE = 1 / 100, 1 / 2000  # shares of running text


def rarity(shares: Floats) -> Floats:
    """From 0 for a word as common as “the” to 1 for most nouns and verbs, evenly in the logarithm.

    >>> rarity(np.array([0.05, 0.002, 1e-6])).round(2).tolist()
    [0.0, 0.54, 1.0]
    """
    return np.clip(np.log(COMMON / shares) / np.log(COMMON / RARE), 0, 1)


class Words:
    """Those of a sentence that trees link. Each matrix is `[dependent, head]`."""

    def __init__(self, sentence: Sentence, language: str) -> None:
        self.places = np.array(sentence.scored, np.int64)
        self.rarity = rarity(probabilities((sentence.words[word] for word in sentence.scored), language))
        steps = np.arange(len(self.places)) - np.arange(len(self.places))[:, None]
        self.distance, self.side = np.abs(steps), np.sign(steps)  # the side is 1 for a head on the right

    @cached_property
    def punctuation_between(self) -> NDArray[np.bool_]:
        return np.abs(self.places - self.places[:, None]) > self.distance

    @cached_property
    def ends_run(self) -> Floats:
        """For each word, how far it is rare and the next is not. Punctuation ends a run too."""
        following = np.zeros_like(self.rarity)
        following[:-1] = self.rarity[1:] * (np.diff(self.places) == 1)
        return self.rarity * (1 - following)


@dataclass(frozen=True)
class Reading:
    """What a model has made of those words."""

    ties: Floats  # symmetric, and higher for a closer tie
    surprisal: Floats


@dataclass(frozen=True)
class Ingredient:
    """It is computed from `Words`, and a `Reading` if it `reads_model`. A vector gives each head's value."""

    title: str
    explanation: str
    compute: Callable[..., NDArray]
    reads_model: bool = False
    needs_words: bool = False  # a model that gives words probabilities
