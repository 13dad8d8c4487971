"""`score`, `draw` and `decode`. Every name here without an underscore is a promise."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from engine.api.arguments import Name, with_keywords
from engine.api.figures import Drawing
from engine.errors import CpmiError
from engine.models.families.function import score_matrix
from engine.report.heatmap import heatmap_svg
from engine.report.options import shown
from engine.report.printing.convert import CONVERTERS
from engine.report.printing.page import COLUMN_CM
from engine.report.svg import to_svg
from engine.scoring.request import WORDS
from engine.tasks.given_models import OneModel
from engine.tasks.options import Decoded
from engine.tasks.running import run_now, shared_analyst
from engine.tasks.sentence.files import FORMATS, Export, print_arcs, print_heatmap
from engine.tasks.sentence.options import Options
from engine.tasks.sentence.shown import caption_of, shown_matrix
from engine.tasks.sentence.task import export_of
from engine.tasks.studies import decoding_of
from engine.treebank.sentence import BLANK
from engine.trees import decoding as trees
from engine.trees.metrics import agreement

Text = str | Iterable[Any]  # typed text, a list of words, a spaCy Doc or Span, or a conllu TokenList


class ScoredSentence:
    """One sentence under one model, as `score` and `Evaluation.sentence` give it. Words count from 0."""

    def __init__(self, export: Export) -> None:
        sentence, [scores], [report] = export.sentence, export.scored, export.reports
        self._export, self._sentence, self._scores = export, sentence, scores
        edges = scores.edges(export.decoding)
        self.words: tuple[str, ...] = sentence.words
        self.cpmi: NDArray[np.float64] = scores.matrix.copy()  # [target, hidden]; NaN where skipped
        self.edges: list[tuple[int, int]] = sorted(edges)
        # (head, dependent), under a recipe or a parser
        self.arcs: list[tuple[int, int]] = [(head, word) for word, head in sorted(scores.arcs.items())]
        self.pseudo_log_likelihood: float | None = scores.pseudo_log_likelihood
        self.precision: str = scores.precision
        self.heads: tuple[int | None, ...] | None = sentence.heads if sentence.has_tree else None
        self.labels: tuple[str, ...] | None = _unless_blank(sentence.labels) if sentence.has_tree else None
        self.tags: tuple[str, ...] | None = _unless_blank(sentence.upos) or _unless_blank(sentence.xpos)
        self.uuas: float | None = agreement(sentence, edges).uuas if sentence.has_tree else None
        self.notes: list[str] = list(report.notes)
        self.signature: str = report.signature

    @cached_property
    def surprisal(self) -> NDArray[np.float64] | None:
        """Of each word. A left-to-right model may have to read the sentence once more for it."""
        scores = self._scores
        if scores.table is None or not scores.spec.predicts_words:
            return None
        if np.isnan(scores.surprisal).any():
            device = getattr(self._export.reports[0].options, "device", "auto")
            scores = shared_analyst(device).service.score(replace(scores.request, surprisal=WORDS))
        return scores.surprisal

    def methods(self) -> str:
        """A paragraph for a paper's methods section."""
        return self._export.methods[0]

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
        export, scores, edges = self._export, self._scores, frozenset(self.edges)
        matrix = shown_matrix(scores, export.decoding, export.symmetrised)
        caption = caption_of(scores, export.decoding)
        svg = heatmap_svg(
            self._sentence,
            matrix,
            scores.spec.score_name,
            edges,
            None,
            export.symmetrised,
            caption,
            scores.spec.is_directed,
        )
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


@with_keywords("parse")
def score(text: Text, model: OneModel | None = None, **options: Any) -> ScoredSentence:
    """Score one sentence. The keywords are the options of `cpmi parse`."""
    return ScoredSentence(export_of([run_now(Options(text=text, model=model, **options))]))


def draw(sentence: ScoredSentence, *others: ScoredSentence) -> Drawing:
    """The sentence's own tree, if it has one, above its words, and each model's tree below."""
    for place, each in enumerate((sentence, *others)):
        if not isinstance(each, ScoredSentence):
            raise CpmiError(
                f"{'others' if place else 'sentence'} must come from `score`, not be {shown(each)}."
            )
    exports = [each._export for each in (sentence, *others)]
    if len({(each.sentence.words, each.decoding) for each in exports}) > 1:
        raise CpmiError("Trees that are drawn together need the same words and the same decoding.")
    scored, reports = [each.scored[0] for each in exports], [each.reports[0] for each in exports]
    export = replace(exports[0], scored=scored, reports=reports)
    return _drawing(to_svg(*export.diagrams), export, print_arcs)


def decode(
    matrix: ArrayLike, *, decoder: str = "eisner", symmetrize: str = "sum", absolute: bool = False
) -> list[tuple[int, int]]:
    """The best tree of a words × words matrix, as sorted edges. A word without any score is left out."""
    options: dict[str, Any] = {"decoder": decoder, "symmetrize": symmetrize, "absolute": absolute}
    decoding, scores = decoding_of(Decoded(**options)), score_matrix(matrix, "matrix")
    known = np.isfinite(scores) & ~np.eye(len(scores), dtype=bool)
    scored = np.flatnonzero(known.any(axis=0) | known.any(axis=1)).tolist()
    return sorted(trees.decode(np.where(known, scores, np.nan), scored, decoding))


def _drawing(svg: str, export: Export, printed: Callable[[Export, str], str | bytes]) -> Drawing:
    def write(kind: str, width: float) -> str | bytes:
        return printed(replace(export, width_cm=width), kind)

    writers = {kind: partial(write, kind) for kind in CONVERTERS}
    return Drawing(svg, {**writers, "html": lambda width: FORMATS["html"].of(export)})


def _unless_blank(column: tuple[str, ...]) -> tuple[str, ...] | None:
    return None if set(column) <= {BLANK} else column
