"""A user's own Python function, from a sentence's words to a matrix, as a model."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import CpmiError, first_line
from engine.models.protocol import ScoreTable
from engine.models.scores.own import OWN
from engine.models.spec import Family, ModelSpec
from engine.treebank.blocks import FEATS, LEMMA
from engine.treebank.sentence import BLANK, Sentence
from engine.treebank.writer import word_cells

Method = Callable[..., Any]
LARGEST = 1e300  # decoders add scores up
# What a function may ask for beside the words, by its parameters' names. The tree is what it has to find.
ANNOTATION: dict[str, Callable[[Sentence], object]] = {
    "tags": lambda sentence: list(sentence.xpos if set(sentence.upos) <= {BLANK} else sentence.upos),
    "lemmas": partial(word_cells, column=LEMMA),
    "features": partial(word_cells, column=FEATS),
}
OFFERED: dict[str, Callable[[Sentence], object]] = {
    "sent_id": lambda sentence: sentence.sent_id,
    "text": lambda sentence: sentence.text,
    "space_after": lambda sentence: list(sentence.space_after),
    "punctuation": lambda sentence: list(sentence.punctuation),
    **ANNOTATION,
}


def function_spec(name: str, function: Method) -> ModelSpec:
    """It equals no other spec, since a function may answer differently the next time."""
    asked = _asked_by(function)
    family = replace(FUNCTION, stored=partial(_table, function, asked))
    if read := " and ".join(each for each in ANNOTATION if each in asked):
        family = replace(family, title=f"{family.title} that reads the treebank's {read}", annotation=read)
    return ModelSpec(name, name, family, OWN)


def _asked_by(function: Method) -> tuple[str, ...]:
    """The parameters after the first that need a value. One with a default keeps it."""
    try:
        _, *others = inspect.signature(function).parameters.values()
    except ValueError:  # it has no parameter, or is built in and does not say
        return ()
    named = (each for each in others if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY))
    return tuple(each.name for each in named if each.default is each.empty)


def score_matrix(given: Any, what: str, skipped: tuple[bool, ...] | None = None) -> NDArray[np.float64]:
    """A square array of real numbers, with −inf for no score. `skipped` has an entry for each word."""
    try:
        matrix = np.asarray(given.detach().cpu().double() if hasattr(given, "detach") else given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise CpmiError(f"{what} is no array of numbers: {first_line(error)}") from error
    if matrix.dtype.kind not in "fiub":
        held = type(given).__name__ if matrix.ndim == 0 else f"an array of {matrix.dtype.name}"
        raise CpmiError(f"{what} must hold real numbers, but it is {held}.")
    size = (*matrix.shape, 0)[0] if skipped is None else len(skipped)
    if matrix.shape != (size, size):
        shape = "×".join(map(str, matrix.shape)) if matrix.ndim > 1 else f"{matrix.size} in a row"
        wanted = "square" if skipped is None else f"{size}×{size}, a row and a column for each word"
        raise CpmiError(
            f"{what} has the wrong shape: {shape if matrix.ndim else 'one number'}. It must be {wanted}."
        )
    matrix, kept = matrix.astype(np.float64), ~np.array(skipped or (False,) * size, bool)
    for row, column in np.argwhere((matrix > LARGEST) & kept & kept[:, None] & ~np.eye(size, dtype=bool)):
        raise CpmiError(f"{what} has {matrix[row, column]:g} at [{row}, {column}]. Write NaN for no score.")
    return np.where(np.abs(matrix) <= LARGEST, matrix, -np.inf)


def _table(function: Method, asked: tuple[str, ...], spec: ModelSpec, sentence: Sentence) -> ScoreTable:
    text = sentence.text if len(sentence.text) <= 80 else f"{sentence.text[:79]}…"
    where = f"sentence {sentence.sent_id} ({text!r})" if sentence.sent_id else f"the sentence {text!r}"
    if "tags" in asked and {*sentence.upos, *sentence.xpos} <= {BLANK}:
        raise CpmiError(f"{spec.name} asks for tags, but {where} has none.")
    more = {name: OFFERED[name](sentence) for name in asked if name in OFFERED}
    try:
        given = function(list(sentence.words), **more)
    except Exception as error:  # it is the user's code
        cause = f"{spec.name} raised {type(error).__name__} on {where}: {first_line(error)}"
        if len(more) < len(asked) and isinstance(error, TypeError):
            cause += f". Beside the words, a function can ask for {', '.join(OFFERED)}, but not for the tree."
        raise CpmiError(cause) from error
    # It is never stored, so it keeps its precision, and float32 makes no ties of its own.
    matrix: Any = score_matrix(given, f"The matrix of {spec.name} for {where}", sentence.punctuation)
    return ScoreTable(matrix)


FUNCTION = Family(
    name="function",
    title="Python function",
    explanation="In Python, your own function can give the scores.",
    score=OWN,
    stored=lambda spec, sentence: None,
    operations=1e7,
)
