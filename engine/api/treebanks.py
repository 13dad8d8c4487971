"""`evaluate`. Every name here without an underscore is a promise."""

from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

import pandas as pd

from engine.analyses.common.exhibit import counted_on
from engine.analyses.methods import methods
from engine.analyses.outputs import report, run_record
from engine.analyses.registry import analysis_named
from engine.analyses.summary import describe, precisions
from engine.api import arguments
from engine.api.arguments import Name, shared_analyst
from engine.api.figures import Figure, chart_writers, save_as
from engine.api.models import Models, specs_of
from engine.api.sentences import ScoredSentence
from engine.api.sources import Source, files_of, treebank_of
from engine.corpus.comparison import Comparison
from engine.corpus.corpus import named_scheme
from engine.corpus.selection import Selection
from engine.corpus.study import Study, Survey
from engine.corpus.versus import evaluated
from engine.errors import CpmiError
from engine.export.printing.page import COLUMN_CM
from engine.export.tables import TABLE_STYLE, to_csv, to_html
from engine.progress import progress_bar
from engine.scoring.request import Settings
from engine.treebank.normalize import normalize_treebank


class Evaluation:
    """Models on one treebank, as `evaluate` gives it. A notebook shows its accuracy table."""

    def __init__(self, survey: Survey, comparison: Comparison, inputs: tuple[Path, ...] = ()) -> None:
        self._survey, self._comparison, self._inputs = survey, comparison, inputs
        self._description = describe(survey, comparison)
        self.left_out: dict[str, int] = survey.left_out
        self.precision: dict[str, str] = precisions(survey, comparison)

    def table(self, analysis: str = "accuracy") -> pd.DataFrame:
        """An analysis, by the name of the file that `cpmi eval --out` writes for it."""
        return analysis_named(arguments.text("analysis", analysis)).table(self._comparison)

    def figure(self, analysis: str = "accuracy") -> Figure:
        """Its chart, as a Plotly figure that also has `save`."""
        record, comparison = analysis_named(arguments.text("analysis", analysis)), self._comparison
        return Figure(record.figure(comparison, record.filled_table(comparison)))

    def save(self, path: Name, analysis: str = "accuracy", *, width: float = COLUMN_CM) -> None:
        """Its chart as PDF, SVG or PNG, its table as LaTeX or CSV, or the report of all analyses as HTML."""
        record, comparison = analysis_named(arguments.text("analysis", analysis)), self._comparison
        table, source = partial(record.filled_table, comparison), counted_on(comparison)
        writers = chart_writers(partial(self.figure, analysis))
        if record.has_latex:
            writers["tex"] = lambda width: record.condensed(comparison, table()).latex(source, width)
        writers["csv"] = lambda width: to_csv(table(), source)
        writers["html"] = lambda width: report(self._survey, comparison, "")
        save_as(path, width, writers, self._inputs)

    def methods(self) -> str:
        """A paragraph for a paper's methods section."""
        return methods(run_record(self._survey, self._comparison, "", ""))

    def sentence(self, sent_id: str, model: Name | None = None) -> ScoredSentence:
        """One of the sentences counted, under the first model unless another is named."""
        comparison, sent_id = self._comparison, arguments.text("sent_id", sent_id)
        name = comparison.chosen[0] if model is None else arguments.name("model", model)
        if sent_id not in comparison.ids:
            raise CpmiError(
                f"No sentence {sent_id!r} was counted; the first sent_id is {comparison.ids[0]!r}."
            )
        if comparison.ids.count(sent_id) > 1:
            raise CpmiError(f"Several sentences have the sent_id {sent_id!r}. Give each its own.")
        if name not in comparison.names:
            raise CpmiError(f"{name!r} was not evaluated; the models are {', '.join(comparison.names)}.")
        index = comparison.indices[comparison.ids.index(sent_id)]
        scores = comparison.ledgers[name].scores[index]
        return ScoredSentence(comparison.corpus.treebank.sentences[index], scores, comparison.decoding)

    def __repr__(self) -> str:
        return f"<Evaluation of {self._description.rstrip('.')}>"

    def _repr_html_(self) -> str:
        table = to_html(self.table(), self._comparison.corpus.noun)
        return f"<style>{TABLE_STYLE}</style><p>{escape(self._description)}</p>{table}"


def evaluate(
    treebank: Source,
    models: Models | None = None,
    *,
    decoder: str = "eisner",
    symmetrize: str = "sum",
    absolute: bool = False,
    context: int = 0,
    ids: str | Sequence[str] = (),
    min_words: int | None = None,
    max_words: int | None = None,
    limit: int | None = None,
    sample: int | None = None,
    every: int | None = None,
    cached: bool = False,
    scheme: Name | Sequence[Name] = (),
    versus: Name | Sequence[Name] = (),
    language: str | None = None,
    seed: int = 0,
    device: str = "auto",
    precision: str = "float32",
    encoding: str | None = None,
    normalize: bool = True,
) -> Evaluation:
    """Score a treebank under one model or several. The other arguments are the options of `cpmi eval`."""
    decoding = arguments.decoding(decoder, symmetrize, absolute)
    language = None if language is None else arguments.language(language)
    precision, encoding = arguments.text("precision", precision), arguments.encoding(encoding)
    settings = Settings(arguments.count("context", context), precision=precision, seed=arguments.seed(seed))
    sizes = arguments.sizes(min_words=min_words, max_words=max_words, limit=limit, sample=sample, every=every)
    selection = Selection(arguments.names("ids", ids), **sizes)
    cached, normalize = arguments.flag("cached", cached), arguments.flag("normalize", normalize)
    rules, rival_names = arguments.names("scheme", scheme), arguments.names("versus", versus)
    analyst, specs = shared_analyst(device), () if models is None else specs_of("models", models)
    if models is not None and not specs:
        raise CpmiError("Choose at least one model.")
    with progress_bar() as progress:
        source = treebank_of(analyst.service, treebank, language, encoding, progress)
        source = normalize_treebank(source) if normalize else source
        study = Study(source, specs, decoding, settings, selection, named_scheme(rules, progress))
        survey, comparison = evaluated(
            analyst, study, rival_names, encoding=encoding, cached=cached, progress=progress
        )
    return Evaluation(survey, comparison, files_of(treebank))
