"""What a page or a file shows of a sentence's scores: those that were measured, and what they depend on."""

from collections.abc import Sequence

import numpy as np

from engine.report.layout import is_right_to_left
from engine.scoring.scores import Scores, decoding_for
from engine.trees.decoding import DEFAULT_DECODING, Decoding, Matrix


def measured(scores: Scores) -> Matrix:
    """NaN on the diagonal, and in the direction that a left-to-right model cannot read."""
    size = len(scores.sentence)
    known = np.tri(size, k=-1, dtype=bool) if scores.spec.left_to_right else ~np.eye(size, dtype=bool)
    return np.where(known, scores.matrix, np.nan)


def shown_matrix(scores: Scores, decoding: Decoding, symmetrised: bool) -> Matrix:
    if not symmetrised:
        return measured(scores)
    return np.where(np.eye(len(scores.sentence), dtype=bool), np.nan, scores.pair_scores(decoding))


def writing_direction(words: Sequence[str]) -> str:
    """For HTML's `dir`. With `auto`, a browser would go by our English label for a hidden first word."""
    return "rtl" if is_right_to_left(tuple(words)) else "ltr"


def context_read(scores: Scores) -> dict[str, str]:
    """The text that the model read before and after the sentence, where there is any."""
    passage = scores.request.passage
    sides = {"before": passage.left, "after": passage.right}
    return {
        side: "".join(" " * space + word for word, space in zip(span.words, span.space_before, strict=True))
        for side, span in sides.items()
        if span.words
    }


def conditions(scores: Scores, decoding: Decoding) -> str:
    """In short, each setting that is not the default and moves these scores or their tree."""
    spec, request = scores.spec, scores.request
    used = decoding_for(spec, decoding)
    parts = [] if used == decoding_for(spec, DEFAULT_DECODING) else [str(used)]
    for side, span in (("before", request.passage.left), ("after", request.passage.right)):
        if count := len(span.words):
            parts.append(f"{count} word{'s' * (count > 1)} of context {side}")
    if spec.is_baseline and request.settings.seed:
        parts.append(f"seed {request.settings.seed}")
    return ", ".join(parts)


def caption_of(scores: Scores, decoding: Decoding) -> str:
    return ", ".join(filter(None, (scores.title, conditions(scores, decoding))))
