"""`find` and `stimuli`, for `cpmi_explorer`. Every name here without an underscore is a promise."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path

import pandas as pd

from engine.api import arguments
from engine.api.arguments import Name, shared_analyst
from engine.api.figures import Figure, chart_writers, save_as
from engine.api.models import Models, specs_of
from engine.api.sources import Source, files_of, treebank_of
from engine.corpus.corpus import named_scheme
from engine.corpus.selection import Selection
from engine.corpus.study import Study
from engine.corpus.versus import default_models
from engine.errors import CpmiError, log
from engine.experiments.find import finding as searching
from engine.experiments.find import tables as found
from engine.experiments.find.chart import distributions
from engine.experiments.find.pattern import pair_names, parse_pattern
from engine.experiments.labels import titled
from engine.experiments.stimuli import tables as contrasted
from engine.experiments.stimuli.chart import conditions_chart
from engine.experiments.stimuli.design import Form, condition_names, load_stimuli, stimuli_from_table
from engine.experiments.stimuli.measures import LOG_PROBABILITY, Outcome, measure
from engine.export.printing.page import COLUMN_CM
from engine.export.tables import TABLE_STYLE, source_of, to_csv, to_html
from engine.models.defaults import default_model
from engine.progress import progress_bar
from engine.scoring.request import Settings
from engine.treebank.normalize import normalize_treebank


class Finding:
    """A construction under some models, as `find` gives it. A notebook shows its results."""

    def __init__(self, finding: searching.Finding, inputs: tuple[Path, ...] = ()) -> None:
        self._finding, self._inputs = finding, inputs
        self._description = found.describe(finding)
        self.pairs: int = len(finding.search.matches)
        self.results: pd.DataFrame = found.results(finding)
        self.matches: pd.DataFrame = found.match_table(finding)
        self.notes: list[str] = finding.notes

    def figure(self) -> Figure:
        """The matches' scores beside their controls', as a Plotly figure that also has `save`."""
        if (chart := distributions(self._finding)) is None:
            raise CpmiError("No match has controls, so there is nothing to draw.")
        return Figure(chart)

    def save(self, path: Name, *, width: float = COLUMN_CM) -> None:
        """The figure as PDF, SVG or PNG, or the results as LaTeX or CSV."""
        study = self._finding.question.study
        source = source_of(study.treebank, study.scheme.names)
        writers = chart_writers(self.figure)
        writers["tex"] = lambda width: found.compact(self._finding).latex(source, width)
        writers["csv"] = lambda width: to_csv(self.results, source)
        save_as(path, width, writers, self._inputs)

    def __repr__(self) -> str:
        return f"<Finding in {self._description.rstrip('.')}>"

    def _repr_html_(self) -> str:
        return _html(self._description, found.readable(self._finding))


class ScoredStimuli:
    """Stimuli under some models, as `stimuli` gives them. A notebook shows their contrasts."""

    def __init__(self, outcome: Outcome, inputs: tuple[Path, ...] = ()) -> None:
        self._outcome, self._inputs = outcome, inputs
        self._description = contrasted.describe(outcome)
        self.rows: pd.DataFrame = outcome.rows
        self.conditions: pd.DataFrame = contrasted.conditions(outcome)
        self.contrasts: pd.DataFrame = contrasted.contrasts(outcome)
        self.accuracy: pd.DataFrame = contrasted.accuracy(outcome)
        self.notes: list[str] = contrasted.notes(outcome)

    def figure(self, measure: str = LOG_PROBABILITY) -> Figure:
        """Each condition's mean under each model, as a Plotly figure that also has `save`."""
        return Figure(conditions_chart(self._outcome, self._measured(measure)))

    def save(self, path: Name, measure: str = LOG_PROBABILITY, *, width: float = COLUMN_CM) -> None:
        """The figure as PDF, SVG or PNG, its numbers as LaTeX, or all the rows as CSV."""
        compact = contrasted.compact(self._outcome, self._measured(measure))
        writers = chart_writers(lambda: self.figure(measure))
        writers["tex"] = lambda width: compact.latex(None, width)
        writers["csv"] = lambda width: to_csv(self.rows)
        save_as(path, width, writers, self._inputs)

    def _measured(self, measure: str) -> str:
        if arguments.text("measure", measure) not in (known := list(self.conditions["measure"].unique())):
            raise CpmiError(f"These stimuli have no measure {measure!r}; they have {', '.join(known)}.")
        return measure

    def __repr__(self) -> str:
        return f"<ScoredStimuli of {self._description.rstrip('.')}>"

    def _repr_html_(self) -> str:
        table = self.conditions if self.contrasts.empty else self.contrasts
        return _html(self._description, titled(table, self._outcome.models))


def find(
    treebank: Source,
    pattern: str,
    models: Models | None = None,
    *,
    pair: str | Sequence[str] | None = None,
    whole: bool = False,
    cached: bool = False,
    limit: int | None = None,
    sample: int | None = None,
    every: int | None = None,
    scheme: Name | Sequence[Name] = (),
    decoder: str = "eisner",
    context: int = 0,
    seed: int = 0,
    device: str = "auto",
    encoding: str | None = None,
    normalize: bool = True,
) -> Finding:
    """Score a construction beside its controls. The arguments are the options of `cpmi find`."""
    parsed = parse_pattern(arguments.text("pattern", pattern))
    names = parsed.pair(() if pair is None else pair_names(",".join(arguments.names("pair", pair))))
    selection = Selection(**arguments.sizes(limit=limit, sample=sample, every=every))
    settings = Settings(arguments.count("context", context), seed=arguments.seed(seed))
    whole, cached = arguments.flag("whole", whole), arguments.flag("cached", cached)
    decoding, rules = arguments.decoding(decoder), arguments.names("scheme", scheme)
    specs = None if models is None else specs_of("models", models)
    analyst, normalize = shared_analyst(device), arguments.flag("normalize", normalize)
    with progress_bar() as progress:
        source = treebank_of(analyst.service, treebank, "en", arguments.encoding(encoding), progress)
        source = normalize_treebank(source) if normalize else source
        specs = default_models([source]) if specs is None else specs
        study = Study(source, specs, decoding, settings, selection, named_scheme(rules, progress))
        question = searching.Question(study, parsed, names, whole, cached)
        result = Finding(searching.find(analyst, question, progress), files_of(treebank))
    for note in result.notes:
        log.warning("%s", note)
    return result


def stimuli(
    source: Name | pd.DataFrame | Sequence[str],
    models: Models | None = None,
    *,
    language: str | None = None,
    conditions: str | Sequence[str] = (),
    seed: int = 0,
    device: str = "auto",
    encoding: str | None = None,
    normalize: bool = True,
) -> ScoredStimuli:
    """Score a file, a table or a list of sentences. The other arguments are the options of `cpmi stimuli`."""
    settings, service = Settings(seed=arguments.seed(seed)), shared_analyst(device).service
    columns = arguments.names("conditions", conditions)
    form = Form(
        None if language is None else arguments.language(language),
        arguments.encoding(encoding),
        condition_names(conditions) if isinstance(conditions, str) else columns,
        arguments.flag("normalize", normalize),
    )
    inputs: tuple[Path, ...] = ()
    if isinstance(source, str | os.PathLike):
        inputs = (Path(arguments.name("source", source)).expanduser(),)
        loaded = load_stimuli(inputs[0], form)
    elif isinstance(source, pd.DataFrame):
        loaded = stimuli_from_table(source, "source", form)
    elif isinstance(source, Sequence | pd.Series) and all(isinstance(each, str) for each in source):
        loaded = stimuli_from_table(pd.DataFrame({"sentence": list(source)}), "source", form)
    else:
        raise CpmiError(
            f"source must be a path, a DataFrame or a list of sentences, not {arguments.shown(source)}."
        )
    specs = specs_of("models", default_model(loaded.language) if models is None else models)
    with progress_bar() as progress:
        result = ScoredStimuli(measure(service, loaded, specs, settings, progress), inputs)
    for note in result.notes:
        log.warning("%s", note)
    return result


def _html(description: str, table: pd.DataFrame) -> str:
    return f"<style>{TABLE_STYLE}</style><p>{escape(description)}</p>{to_html(table)}"
