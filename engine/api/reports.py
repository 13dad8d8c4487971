"""`evaluate`, `tune`, `find` and `stimuli`. Every name here without an underscore is a promise."""

from html import escape
from typing import Any, Generic

import pandas as pd

from engine.api import arguments
from engine.api.arguments import Name, with_keywords
from engine.api.figures import Figure, save_as
from engine.api.sentences import ScoredSentence
from engine.errors import CpmiError
from engine.report.options import TaskOptions
from engine.report.part import Part
from engine.report.printing.page import COLUMN_CM
from engine.report.report import Basis, Report
from engine.report.tables import TABLE_STYLE, to_html
from engine.tasks import options_of
from engine.tasks.evaluate.analyses.registry import analysis_named
from engine.tasks.evaluate.summary import precisions
from engine.tasks.evaluate.task import Counted
from engine.tasks.given_models import Models
from engine.tasks.inputs import task_inputs
from engine.tasks.running import run_now
from engine.tasks.sentence.files import Export
from engine.tasks.stimuli.task import conditions_part
from engine.tasks.tune.task import Tuned


class _Result(Generic[Basis]):
    """A report, as a notebook has it."""

    def __init__(self, options: TaskOptions) -> None:
        self._report: Report[Basis] = run_now(options)
        self._inputs = task_inputs(self._report.options)
        self.notes: list[str] = list(self._report.notes)
        self.signature: str = self._report.signature

    def methods(self) -> str:
        """A paragraph for a paper's methods section."""
        return self._report.methods()

    def _table(self, name: str) -> pd.DataFrame:
        return self._report.parts[name].table.copy(deep=False)

    def _shown(self) -> pd.DataFrame:
        return self._table(self._report.options.tables[0])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._report.description.rstrip('.')}>"

    def _repr_html_(self) -> str:
        report = self._report
        lines = "".join(f"<p>{escape(line)}</p>" for line in (report.description, *report.notes))
        return f"<style>{TABLE_STYLE}</style>{lines}{to_html(report.titled(self._shown()), report.noun)}"


class Evaluation(_Result[Counted]):
    """Models on one treebank, as `evaluate` gives it. A notebook shows its accuracy table."""

    def __init__(self, options: TaskOptions) -> None:
        super().__init__(options)
        self.left_out: dict[str, int] = self._report.basis.survey.left_out
        self.precision: dict[str, str] = precisions(*self._report.basis)

    def table(self, analysis: str = "accuracy") -> pd.DataFrame:
        """An analysis, by the name of the file that `cpmi eval --out` writes for it."""
        return self._part(analysis).table.copy(deep=False)

    def figure(self, analysis: str = "accuracy") -> Figure:
        """Its chart, as a Plotly figure that also has `save`."""
        return Figure(self._part(analysis).figure())

    def save(self, path: Name, analysis: str = "accuracy", *, width: float = COLUMN_CM) -> None:
        """Its chart as PDF, SVG or PNG, its table as LaTeX or CSV, or the report of all analyses as HTML."""
        save_as(path, width, self._report.writers(self._part(analysis)), self._inputs)

    def sentence(self, sent_id: str, model: Name | None = None) -> ScoredSentence:
        """One of the sentences counted, under the first model unless another is named."""
        comparison, sent_id = self._report.basis.comparison, arguments.text("sent_id", sent_id)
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
        sentence = comparison.corpus.treebank.sentences[index]
        return ScoredSentence(Export(sentence, [scores], comparison.decoding, reports=[self._report]))

    def _part(self, analysis: str) -> Part:
        return self._report.parts[analysis_named(arguments.text("analysis", analysis)).name]


class Tuning(_Result[Tuned]):
    """A recipe with its figures on the held-out sentences, as `tune` gives it. A notebook shows its gain."""

    def __init__(self, options: TaskOptions) -> None:
        super().__init__(options)
        self.recipe: Any = self._report.basis.spec  # it stands wherever a model does
        self.gain: pd.DataFrame = self._table("gain")
        self.weights: pd.DataFrame = self._table("weights")
        self.scores: pd.DataFrame = self._table("scores")

    def figure(self) -> Figure:
        """The recipe's UUAS beside its rivals', as a Plotly figure that also has `save`."""
        return Figure(self._report.parts["scores"].figure())

    def save(self, path: Name, *, width: float = COLUMN_CM) -> None:
        """The recipe as JSON, the figure as PDF, SVG or PNG, its table as LaTeX or CSV, or all as HTML."""
        report = self._report
        recipe = {"json": lambda _: report.attachments[report.options.product]()}
        save_as(path, width, recipe | report.writers(report.parts["scores"]), self._inputs)


class Finding(_Result):
    """A construction under some models, as `find` gives it. A notebook shows its results."""

    def __init__(self, options: TaskOptions) -> None:
        super().__init__(options)
        self.results: pd.DataFrame = self._table("results")
        self.matches: pd.DataFrame = self._table("matches")
        self.pairs: int = self._report.facts()["pairs"]

    def figure(self) -> Figure:
        """The matches' scores beside their controls', as a Plotly figure that also has `save`."""
        return Figure(self._report.parts["results"].figure())

    def save(self, path: Name, *, width: float = COLUMN_CM) -> None:
        """The figure as PDF, SVG or PNG, the results as LaTeX or CSV, or a report as HTML."""
        save_as(path, width, self._report.writers(self._report.parts["results"]), self._inputs)


class ScoredStimuli(_Result):
    """Stimuli under some models, as `stimuli` gives them. A notebook shows their chief table."""

    def __init__(self, options: TaskOptions) -> None:
        super().__init__(options)
        self.rows: pd.DataFrame = self._table("rows")
        self.conditions: pd.DataFrame = self._table("conditions")
        self.contrasts: pd.DataFrame = self._table("contrasts")
        self.accuracy: pd.DataFrame = self._table("accuracy")
        self.regions: pd.DataFrame = self._table("regions")
        self.effects: pd.DataFrame = self._table("effects")
        self.verdicts: pd.DataFrame = self._table("verdicts")
        self.words: pd.DataFrame = self._table("words")

    def figure(self, measure: str = "log_probability") -> Figure:
        """The conditions' means, `regions`, or several suites' `accuracy`, as a Plotly figure with `save`."""
        return Figure(self._part(measure).figure())

    def save(self, path: Name, measure: str = "log_probability", *, width: float = COLUMN_CM) -> None:
        """The figure as PDF, SVG or PNG, its numbers as LaTeX, all the rows as CSV, or a report as HTML."""
        report = self._report
        writers = report.writers(self._part(measure))
        save_as(path, width, writers | {"csv": report.writers(report.parts["rows"])["csv"]}, self._inputs)

    def _part(self, measure: str) -> Part:
        is_part = isinstance(measure, str) and measure in ("regions", "accuracy")
        return self._report.parts[measure] if is_part else conditions_part(self._report.basis, measure)

    def _shown(self) -> pd.DataFrame:
        stimuli = self._report.basis.stimuli
        judged = [self.accuracy] if stimuli.has_predictions or not stimuli.is_one_suite else []
        return next((each for each in (self.effects, *judged, self.contrasts) if len(each)), self.conditions)


@with_keywords("eval")
def evaluate(treebank: Any, models: Models | None = None, **options: Any) -> Evaluation:
    """Score a treebank under one model or several. The keywords are the options of `cpmi eval`."""
    return Evaluation(options_of("eval")(treebank=treebank, models=models, **options))


@with_keywords("tune")
def tune(treebank: Any, models: Models | None = None, **options: Any) -> Tuning:
    """Tune a recipe on half of a treebank, and judge it on the rest. The keywords are `cpmi tune`'s."""
    return Tuning(options_of("tune")(treebank=treebank, models=models, **options))


@with_keywords("find")
def find(treebank: Any, pattern: str, models: Models | None = None, **options: Any) -> Finding:
    """Score a construction beside its controls. The keywords are the options of `cpmi find`."""
    return Finding(options_of("find")(treebank=treebank, pattern=pattern, models=models, **options))


@with_keywords("stimuli")
def stimuli(source: Any, models: Models | None = None, **options: Any) -> ScoredStimuli:
    """Score a file, a table or a list of sentences. The keywords are the options of `cpmi stimuli`."""
    return ScoredStimuli(options_of("stimuli")(source=source, models=models, **options))
