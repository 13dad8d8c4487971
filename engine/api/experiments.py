"""`find` and `stimuli`, for `cpmi_explorer`. Every name here without an underscore is a promise."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path

import pandas as pd

from engine.api import arguments
from engine.api.arguments import Name, shared_analyst
from engine.corpus.corpus import named_scheme
from engine.corpus.selection import Selection
from engine.corpus.study import Study
from engine.errors import CpmiError, log
from engine.experiments.find import finding as searching
from engine.experiments.find import tables as found
from engine.experiments.find.pattern import pair_names, parse_pattern
from engine.experiments.stimuli import tables as contrasted
from engine.experiments.stimuli.design import load_stimuli, stimuli_from_table
from engine.experiments.stimuli.measures import Outcome, measure
from engine.export.tables import TABLE_STYLE, to_html
from engine.models.catalogue import DEFAULT_MODEL
from engine.models.resolve import resolve_model
from engine.progress import progress_bar
from engine.scoring.request import Settings
from engine.treebank.load import load_treebank
from engine.trees.decoding import Decoding


class Finding:
    """A construction under some models, as `find` gives it. A notebook shows its results."""

    def __init__(self, finding: searching.Finding) -> None:
        self._description = found.describe(finding)
        self.pairs: int = len(finding.search.matches)
        self.results: pd.DataFrame = found.results(finding)
        self.matches: pd.DataFrame = found.match_table(finding)
        self.notes: list[str] = finding.notes

    def __repr__(self) -> str:
        return f"<Finding in {self._description.rstrip('.')}>"

    def _repr_html_(self) -> str:
        return _html(self._description, self.results)


class ScoredStimuli:
    """Stimuli under some models, as `stimuli` gives them. A notebook shows their contrasts."""

    def __init__(self, outcome: Outcome) -> None:
        self._description = contrasted.describe(outcome)
        self.rows: pd.DataFrame = outcome.rows
        self.conditions: pd.DataFrame = contrasted.conditions(outcome)
        self.contrasts: pd.DataFrame = contrasted.contrasts(outcome)
        self.accuracy: pd.DataFrame = contrasted.accuracy(outcome)
        self.notes: list[str] = contrasted.notes(outcome)

    def __repr__(self) -> str:
        return f"<ScoredStimuli of {self._description.rstrip('.')}>"

    def _repr_html_(self) -> str:
        return _html(self._description, self.conditions if self.contrasts.empty else self.contrasts)


def find(
    treebank: Name,
    pattern: str,
    models: Name | Sequence[Name] = DEFAULT_MODEL,
    *,
    pair: str | Sequence[str] | None = None,
    whole: bool = False,
    cached: bool = False,
    limit: int | None = None,
    sample: int | None = None,
    scheme: Name | Sequence[Name] = (),
    decoder: str = "eisner",
    context: int = 0,
    seed: int = 0,
    device: str = "auto",
    encoding: str | None = None,
) -> Finding:
    """Score a construction beside its controls. The arguments are the options of `cpmi find`."""
    parsed = parse_pattern(arguments.text("pattern", pattern))
    names = parsed.pair(() if pair is None else pair_names(",".join(arguments.names("pair", pair))))
    sizes = {"limit": limit, "sample": sample}
    limit, sample = (None if size is None else arguments.count(name, size, 1) for name, size in sizes.items())
    settings = Settings(arguments.count("context", context), seed=arguments.count("seed", seed))
    whole, cached = arguments.flag("whole", whole), arguments.flag("cached", cached)
    decoding, rules = Decoding(arguments.text("decoder", decoder)), arguments.names("scheme", scheme)
    specs = tuple(map(resolve_model, arguments.names("models", models)))
    analyst = shared_analyst(arguments.text("device", device))
    with progress_bar() as progress:
        source = load_treebank(
            arguments.name("treebank", treebank), encoding=_encoding(encoding), progress=progress
        )
        selection = Selection(limit=limit, sample=sample)
        study = Study(source, specs, decoding, settings, selection, named_scheme(rules, progress))
        result = Finding(
            searching.find(analyst, searching.Question(study, parsed, names, cached), whole, progress)
        )
    for note in result.notes:
        log.warning("%s", note)
    return result


def stimuli(
    source: Name | pd.DataFrame | Sequence[str],
    models: Name | Sequence[Name] = DEFAULT_MODEL,
    *,
    language: str = "en",
    seed: int = 0,
    device: str = "auto",
    encoding: str | None = None,
) -> ScoredStimuli:
    """Score a file, a table or a list of sentences. The other arguments are the options of `cpmi stimuli`."""
    settings, language = Settings(seed=arguments.count("seed", seed)), arguments.text("language", language)
    specs = tuple(map(resolve_model, arguments.names("models", models)))
    service = shared_analyst(arguments.text("device", device)).service
    if isinstance(source, str | os.PathLike):
        loaded = load_stimuli(
            Path(arguments.name("source", source)).expanduser(), language, _encoding(encoding)
        )
    elif isinstance(source, pd.DataFrame):
        loaded = stimuli_from_table(source, "source", language)
    elif isinstance(source, Sequence | pd.Series) and all(isinstance(each, str) for each in source):
        loaded = stimuli_from_table(pd.DataFrame({"sentence": list(source)}), "source", language)
    else:
        raise CpmiError(
            f"source must be a path, a DataFrame or a list of sentences, not {arguments.shown(source)}."
        )
    with progress_bar() as progress:
        result = ScoredStimuli(measure(service, loaded, specs, settings, progress))
    for note in result.notes:
        log.warning("%s", note)
    return result


def _encoding(encoding: str | None) -> str | None:
    return None if encoding is None else arguments.text("encoding", encoding)


def _html(description: str, table: pd.DataFrame) -> str:
    return f"<style>{TABLE_STYLE}</style><p>{escape(description)}</p>{to_html(table)}"
