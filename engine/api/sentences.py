"""`score`, `draw` and `decode`. Every name here without an underscore is a promise."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from engine.api import arguments
from engine.api.arguments import Name
from engine.api.figures import Drawing
from engine.errors import CpmiError
from engine.models.defaults import default_model
from engine.models.families.function import score_matrix
from engine.report.heatmap import heatmap_svg
from engine.report.options import shown
from engine.report.printing.convert import CONVERTERS
from engine.report.printing.page import COLUMN_CM
from engine.report.svg import to_svg
from engine.scoring.request import Settings
from engine.scoring.scores import Scores
from engine.tasks.given_models import OneModel, specs_of
from engine.tasks.running import shared_analyst
from engine.tasks.sentence.files import FORMATS, Export, print_arcs, print_heatmap
from engine.tasks.sentence.result import Setup, choose_now, examine_now
from engine.tasks.sentence.shown import caption_of, measured
from engine.treebank.objects import from_object
from engine.treebank.sentence import BLANK, Sentence
from engine.treebank.typed import from_text
from engine.trees import decoding as trees
from engine.trees.metrics import agreement

Text = str | Iterable[Any]  # typed text, a list of words, a spaCy Doc or Span, or a conllu TokenList


class ScoredSentence:
    """One sentence under one model, as `score` and `Evaluation.sentence` give it. Words count from 0."""

    def __init__(self, sentence: Sentence, scores: Scores, decoding: trees.Decoding) -> None:
        self._sentence, self._scores, self._decoding = sentence, scores, decoding
        edges, table = scores.edges(decoding), scores.table if scores.spec.predicts_words else None
        surprisal = None if table is None else -table.values.diagonal().astype(np.float64)
        self.words: tuple[str, ...] = sentence.words
        self.cpmi: NDArray[np.float64] = scores.matrix.copy()  # [target, hidden]; NaN where skipped
        self.edges: list[tuple[int, int]] = sorted(edges)
        self.pseudo_log_likelihood: float | None = scores.pseudo_log_likelihood
        self.precision: str = scores.precision
        self.surprisal: NDArray[np.float64] | None = surprisal
        self.heads: tuple[int | None, ...] | None = sentence.heads if sentence.has_tree else None
        self.labels: tuple[str, ...] | None = _unless_blank(sentence.labels) if sentence.has_tree else None
        self.tags: tuple[str, ...] | None = _unless_blank(sentence.upos) or _unless_blank(sentence.xpos)
        self.uuas: float | None = agreement(sentence, edges).uuas if sentence.has_tree else None

    def to_frame(self) -> pd.DataFrame:
        """A row for each word. `linked` holds the words that the model's tree links it to."""
        places, nothing = range(len(self.words)), [None] * len(self.words)
        return pd.DataFrame(
            {
                "word": self.words,
                "tag": pd.array(self.tags or nothing, "str"),
                "head": pd.array(self.heads or nothing, "Int64"),
                "label": pd.array(self.labels or nothing, "str"),
                "surprisal": np.nan if self.surprisal is None else self.surprisal,
                "linked": [tuple(sum(edge) - word for edge in self.edges if word in edge) for word in places],
            }
        )

    def heatmap(self) -> Drawing:
        """The matrix, with both trees marked on it."""
        scores, edges = self._scores, frozenset(self.edges)
        caption = caption_of(scores, self._decoding)
        svg = heatmap_svg(self._sentence, measured(scores), scores.spec.score_name, edges, caption=caption)
        export = Export(self._sentence, [scores], self._decoding)
        return _drawing(svg, export, print_heatmap)

    def save(self, path: Name, *, width: float = COLUMN_CM) -> None:
        """The same as `draw(self).save(path)`."""
        draw(self).save(path, width=width)

    def __repr__(self) -> str:
        return f"<ScoredSentence {self._sentence.text!r} under {self._scores.spec.name}>"

    def _repr_svg_(self) -> str:
        return draw(self).svg

    def _repr_html_(self) -> str | None:
        return draw(self)._repr_html_()


def score(
    text: Text,
    model: OneModel | None = None,
    *,
    decoder: str = "eisner",
    symmetrize: str = "sum",
    absolute: bool = False,
    words: bool = False,
    punctuation: bool = False,
    language: str | None = None,
    before: Text = "",
    after: Text = "",
    reference: Name | None = None,
    normalize: bool = True,
    seed: int = 0,
    device: str = "auto",
    precision: str = "float32",
) -> ScoredSentence:
    """Score one sentence. The other arguments are the options of `cpmi parse`."""
    decoding = arguments.decoding(decoder, symmetrize, absolute)
    named = "" if language is None else arguments.language(language)
    punctuation, words = arguments.flag("punctuation", punctuation), arguments.flag("words", words)
    settings = Settings(0, punctuation, arguments.text("precision", precision), arguments.seed(seed))
    tree = None if reference is None else arguments.name("reference", reference)
    service = shared_analyst(arguments.text("device", device)).service
    given = text if isinstance(text, str) else from_object(text, "text")
    choice, parser = choose_now(given, named, tree, words, arguments.flag("normalize", normalize))
    if len(specs := specs_of("model", default_model(choice.language) if model is None else model)) != 1:
        raise CpmiError(f"model must be one model, not {len(specs)}.")

    def context(argument: str, given: Text) -> str:
        """In the form that the sentence has: typed, or split at spaces."""
        if isinstance(given, str) and (isinstance(text, str) or not given.strip()):
            return given
        sentence = (
            from_text(given, choice.language)
            if isinstance(given, str)
            else from_object(given, argument, choice.language)
        )
        return " ".join(sentence.words) if choice.already_split else sentence.text

    setup = Setup(specs[0], decoding, settings, context("before", before), context("after", after))
    result = examine_now(service, choice, setup, parser)
    return ScoredSentence(result.sentence, result.scores, decoding)


def draw(sentence: ScoredSentence, *others: ScoredSentence) -> Drawing:
    """The sentence's own tree, if it has one, above its words, and each model's tree below."""
    for place, each in enumerate((sentence, *others)):
        if not isinstance(each, ScoredSentence):
            raise CpmiError(
                f"{'others' if place else 'sentence'} must come from `score`, not be {shown(each)}."
            )
    if any((other.words, other._decoding) != (sentence.words, sentence._decoding) for other in others):
        raise CpmiError("Trees that are drawn together need the same words and the same decoding.")
    export = Export(sentence._sentence, [each._scores for each in (sentence, *others)], sentence._decoding)
    return _drawing(to_svg(*export.diagrams), export, print_arcs)


def decode(
    matrix: ArrayLike, *, decoder: str = "eisner", symmetrize: str = "sum", absolute: bool = False
) -> list[tuple[int, int]]:
    """The best tree of a words × words matrix, as sorted edges. A word without any score is left out."""
    decoding, scores = arguments.decoding(decoder, symmetrize, absolute), score_matrix(matrix, "matrix")
    known = np.isfinite(scores) & ~np.eye(len(scores), dtype=bool)
    scored = np.flatnonzero(known.any(axis=0) | known.any(axis=1)).tolist()
    return sorted(trees.decode(np.where(known, scores, np.nan), scored, decoding))


def _drawing(svg: str, export: Export, printed: Callable[[Export, str], bytes]) -> Drawing:
    def write(kind: str, width: float) -> bytes:
        return printed(replace(export, width_cm=width), kind)

    writers = {kind: partial(write, kind) for kind in CONVERTERS}
    return Drawing(svg, {**writers, "html": lambda width: FORMATS["html"].of(export)})


def _unless_blank(column: tuple[str, ...]) -> tuple[str, ...] | None:
    return None if set(column) <= {BLANK} else column
