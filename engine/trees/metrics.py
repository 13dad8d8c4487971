"""How well one sentence's edges agree with its own tree."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from engine.treebank.sentence import Edge, Sentence
from engine.trees.baselines import adjacent


class Agreement(NamedTuple):
    """Counts, which add up over a corpus. A near edge has length 1: no scored word is between its ends."""

    gold_edges: int
    predicted: int
    correct: int
    near_gold: int  # also what the adjacent baseline gets right
    near_predicted: int
    near_correct: int

    @property
    def uuas(self) -> float | None:
        return ratio(self.correct, self.gold_edges)

    @property
    def adjacent_uuas(self) -> float | None:
        return ratio(self.near_gold, self.gold_edges)


def agreement(sentence: Sentence, edges: Set[Edge]) -> Agreement:
    gold, near = sentence.edges, adjacent(sentence)
    correct = gold & edges
    return Agreement(
        len(gold), len(edges), len(correct), len(near & gold), len(near & edges), len(near & correct)
    )


def right_heads(sentence: Sentence, arcs: Mapping[int, int]) -> int:
    """How many of the sentence's own arcs are among these, dependent → head, with their direction."""
    return len(sentence.arcs.items() & arcs.items())


def jaccard(first: Set[Edge], second: Set[Edge]) -> float | None:
    return ratio(len(first & second), len(first | second))


def ratio(part: float, whole: float) -> float | None:
    """None, not NaN or 0, where there is nothing to count."""
    return part / whole if whole else None
