"""Why two words are tied: the numbers behind one cell of the matrix, read from the score table."""

from dataclasses import dataclass, replace
from enum import StrEnum

from engine.scoring.scores import Scores, decoding_for
from engine.tasks.sentence.trees import number
from engine.treebank.sentence import Edge
from engine.trees.decoding import Decoding

WHOLE_UP_TO, NEIGHBOURS = 12, 2  # in words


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


def contributions(scores: Scores, direction: Direction) -> str:
    """What a recipe's ingredients add to that score, largest first. Empty for any other model."""
    recipe, scored = scores.spec.recipe, scores.sentence.scored
    if recipe is None:
        return ""
    values = scores.ingredients[:, scored.index(direction.target), scored.index(direction.other)]
    shares = sorted(
        zip((values * recipe.weights).tolist(), recipe.terms, strict=True), key=lambda each: -abs(each[0])
    )
    return ", ".join(
        f"{term.title} {'+' * (share > 0)}{number(share)}" for share, term in shares if round(share, 2)
    )


def pair_formula(scores: Scores, pair: Edge, decoding: Decoding) -> tuple[str, str]:
    """How the directions give the pair's score: in words, and as the part of an equation before the score."""
    decoding = decoding_for(scores.spec, decoding)
    values = [direction.score for direction in explain(scores, pair)]
    terms = [f"|{number(value)}|" if decoding.absolute else number(value) for value in values]
    if len(terms) == 1 or decoding.symmetrize in ("upper", "lower"):
        which = "only" if len(terms) == 1 else "first" if decoding.symmetrize == "upper" else "second"
        term = terms[-1 if which == "second" else 0]
        return f"The {which} direction is the score", f"{term} = " if decoding.absolute else ""
    if decoding.symmetrize == "max":
        return "The larger direction is the score", f"max({', '.join(terms)}) = "
    values = [abs(value) if decoding.absolute else value for value in values]
    adds_up = number(sum(round(value, 2) for value in values)) == number(sum(values))
    second = f"({terms[1]})" if round(values[1], 2) < 0 else terms[1]
    return "The two directions add up to the score", f"{terms[0]} + {second} {'=' if adds_up else '≈'} "


def near_pair(reading: Reading, direction: Direction) -> Reading:
    """For display: in a long sentence, an ellipsis stands for each stretch far from both words."""
    if len(reading.words) <= WHOLE_UP_TO:
        return reading
    is_far = [
        min(abs(at - direction.target), abs(at - direction.other)) > NEIGHBOURS
        for at in range(len(reading.words))
    ]
    words = [
        ("…", Role.SEEN) if is_far[at] else word
        for at, word in enumerate(reading.words)
        if not (at and is_far[at] and is_far[at - 1])
    ]
    return replace(reading, words=tuple(words))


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
