"""A user's own Python function, from a sentence's words to a matrix, as a model."""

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
from engine.treebank.sentence import Sentence

Method = Callable[[list[str]], Any]
LARGEST = 1e300  # decoders add scores up


def function_spec(name: str, function: Method) -> ModelSpec:
    """It equals no other spec, since a function may answer differently the next time."""
    return ModelSpec(name, name, replace(FUNCTION, stored=partial(_table, function)), OWN)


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


def _table(function: Method, spec: ModelSpec, sentence: Sentence) -> ScoreTable:
    text = sentence.text if len(sentence.text) <= 80 else f"{sentence.text[:79]}…"
    where = f"sentence {sentence.sent_id} ({text!r})" if sentence.sent_id else f"the sentence {text!r}"
    try:
        given = function(list(sentence.words))
    except Exception as error:  # it is the user's code
        raise CpmiError(
            f"{spec.name} raised {type(error).__name__} on {where}: {first_line(error)}"
        ) from error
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
