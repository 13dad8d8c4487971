"""Why two words are tied: the numbers behind one cell of the matrix, read from the score table."""

from dataclasses import dataclass
from enum import StrEnum

from engine.scoring.scores import Scores
from engine.treebank.sentence import Edge


class Role(StrEnum):
    SEEN = "seen"
    TARGET = "target"
    HIDDEN = "hidden"


@dataclass(frozen=True)
class Reading:
    """One input to the model, and what it made of the target."""

    hidden: int | None
    words: tuple[tuple[str, Role], ...]
    log_probability: float


@dataclass(frozen=True)
class Direction:
    target: int
    other: int
    score: float  # NaN if it is skipped or not computed yet
    readings: tuple[Reading, ...]  # with the other word, then without; none if the score is no probability


def explain(scores: Scores, pair: Edge) -> list[Direction]:
    """Both directions, or for a left-to-right model the one there is."""
    low, high = sorted(pair)
    directions = [(high, low)] if scores.spec.left_to_right else [(low, high), (high, low)]
    return [
        Direction(target, other, float(scores.matrix[target, other]), _readings(scores, target, other))
        for target, other in directions
    ]


def _readings(scores: Scores, target: int, other: int) -> tuple[Reading, ...]:
    spec, table = scores.spec, scores.table
    if table is None or not (spec.predicts_words or spec.predicts_tags):
        return ()
    words = scores.request.passage.sentence.words[: target + 1 if spec.left_to_right else None]

    def reading(hidden: int | None) -> Reading:
        roles = {hidden: Role.HIDDEN, target: Role.TARGET}
        shown = tuple((word, roles.get(index, Role.SEEN)) for index, word in enumerate(words))
        return Reading(hidden, shown, float(table.values[target, target if hidden is None else hidden]))

    return reading(None), reading(other)
