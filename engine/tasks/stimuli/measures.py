"""The one road from stimuli to their numbers. Only the entries that those need are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import CpmiError
from engine.models.defaults import default_model
from engine.models.language_fit import language_warning
from engine.models.scores.cpmi import CPMI
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.scoring.request import DEFAULT_SETTINGS, PIECES, WORDS, Request, Settings
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.stats.estimate import Floats
from engine.tasks.marks import Marked
from engine.tasks.stimuli.headings import CONDITION, ITEM, SENTENCE
from engine.tasks.stimuli.materials import Stimuli

LOG_PROBABILITY = "log_probability"
UNKNOWN_WORDS_SHOWN = 8
Pairs = list[tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Outcome:
    stimuli: Stimuli
    models: tuple[ModelSpec, ...]
    rows: pd.DataFrame  # one for each model and sentence; a number is NaN where it is not computed
    surprisals: list[Floats]  # of the words of each of those
    pending: list[Request]
    notes: list[str]

    @cached_property
    def region_measures(self) -> list[str]:
        return [f"surprisal_{region}" for region in self.stimuli.regions]

    @cached_property
    def measures(self) -> list[str]:
        """The columns of `rows` that hold a model's numbers."""
        return [LOG_PROBABILITY, *self.region_measures, *(["cpmi"] if any(_pairs(self.stimuli)) else [])]


def requests_for(
    spec: ModelSpec, stimuli: Stimuli, settings: Settings = DEFAULT_SETTINGS, surprisal: str = WORDS
) -> list[tuple[Request, Request]]:
    """For each sentence and for its regions. They are one request, unless a region is hidden as one word."""
    asked, opened = [], not stimuli.as_published
    for marked, pairs in zip(stimuli.marked, _pairs(stimuli), strict=True):
        (units, places), sentence = marked.as_units, marked.sentence
        plain = Request(spec, sentence, settings, surprisal=surprisal if opened else PIECES, opened=opened)
        whole = regions = plain.only(pairs if units is sentence else (), range(len(sentence)))
        hidden = [] if spec.left_to_right else [place for place in places if place is not None]
        if units is not sentence and (pairs or hidden):
            regions = replace(plain, sentence=units, surprisal=PIECES).only(pairs, hidden)
        asked.append((whole, regions))
    return asked


def look(
    service: ScoreService,
    stimuli: Stimuli,
    models: Sequence[ModelSpec],
    settings: Settings = DEFAULT_SETTINGS,
    surprisal: str = WORDS,
) -> Outcome:
    """From what is scored already. No model runs."""
    if not models:
        raise CpmiError("Choose at least one model.")
    if stimuli.fault:
        raise CpmiError(stimuli.fault)
    models, regions = tuple(dict.fromkeys(models)), stimuli.regions
    tables, surprisals, pending = [], list[Floats](), list[Request]()
    notes = list(filter(None, (language_warning(models, language) for language in stimuli.languages)))
    for spec in models:
        _check_model(spec, stimuli)
        asked = requests_for(spec, stimuli, settings, surprisal)
        distinct = list(dict.fromkeys(request for pair in asked for request in pair))
        known = dict(zip(distinct, service.lookup(distinct), strict=True))
        lacking = [request for request in distinct if not known[request].complete]
        pending += (request for request in lacking if not service.skip_reason(request))
        numbers = [
            _numbers(marked, regions, pairs, known[whole], known[marks])
            for marked, pairs, (whole, marks) in zip(stimuli.marked, _pairs(stimuli), asked, strict=True)
        ]
        surprisals += (known[whole].surprisal for whole, _ in asked)
        tables.append(_beside(spec, _design(stimuli), [ITEM, CONDITION, SENTENCE], pd.DataFrame(numbers)))
        notes += _notes(
            spec, stimuli, list(known.values()), [service.skip_reason(whole) for whole, _ in asked]
        )
    return Outcome(stimuli, models, pd.concat(tables, ignore_index=True), surprisals, pending, notes)


def measure(
    service: ScoreService,
    stimuli: Stimuli,
    models: Sequence[ModelSpec],
    settings: Settings = DEFAULT_SETTINGS,
    progress: Progress = silent,
    surprisal: str = WORDS,
) -> Outcome:
    """Run the models on whatever the cache lacks."""
    outcome = look(service, stimuli, models, settings, surprisal)
    for spec in outcome.models:
        service.score_corpus([request for request in outcome.pending if request.spec == spec], progress)
    return look(service, stimuli, models, settings, surprisal) if outcome.pending else outcome


def words(outcome: Outcome) -> pd.DataFrame:
    """A row for each model and word, with its sentence's columns, as a mixed-effects model takes them."""
    stimuli, rows = outcome.stimuli, list[tuple[int, str, str | None]]()
    for marked, suite in zip(stimuli.marked, stimuli.suite_of_row, strict=True):
        regions = {
            word: name for mark, name in zip(marked.marks, suite.regions, strict=False) for word in mark
        }
        rows += ((place, word, regions.get(place)) for place, word in enumerate(marked.sentence.words))
    own = pd.DataFrame(rows, columns=["place", "word", "region"])
    if not any(name for marked in stimuli.marked for name in marked.names):
        own["region"] = pd.to_numeric(own["region"]).astype("Int64")
    lengths = [len(marked.sentence) for marked in stimuli.marked]
    design = _design(stimuli).loc[stimuli.table.index.repeat(lengths)].reset_index(drop=True)
    values = np.concatenate(outcome.surprisals).reshape(len(outcome.models), -1)
    tables = (
        _beside(spec, design, [ITEM, CONDITION], own.assign(surprisal=each))
        for spec, each in zip(outcome.models, values, strict=True)
    )
    return pd.concat(tables, ignore_index=True)


def _check_model(spec: ModelSpec, stimuli: Stimuli) -> None:
    if not spec.predicts_words:
        better = default_model(stimuli.language)
        raise CpmiError(f"{spec.title} gives words no probability, which stimuli need. Try {better}.")
    if stimuli.as_published and not (spec.family.is_decoder and spec.score is CPMI):
        raise CpmiError(
            f"Reading as published needs a left-to-right transformer with its usual score, such as gpt2, "
            f"and not {spec.title}."
        )


def _design(stimuli: Stimuli) -> pd.DataFrame:
    return stimuli.table.assign(sentence=[marked.text for marked in stimuli.marked])


def _beside(spec: ModelSpec, design: pd.DataFrame, first: list[str], results: pd.DataFrame) -> pd.DataFrame:
    rest = design.drop(columns=first).rename(columns={name: f"{name}_in_file" for name in results.columns})
    return pd.concat([pd.DataFrame({"model": spec.name}, design.index), design[first], results, rest], axis=1)


def _numbers(
    marked: Marked, regions: Sequence[str], pairs: Pairs, whole: Scores, marks: Scores
) -> dict[str, Any]:
    """A left-to-right model's region is the sum of its words. A masked model guesses it as one."""
    units, places = marked.as_units
    total = whole.pseudo_log_likelihood
    numbers: dict[str, Any] = {LOG_PROBABILITY: np.nan if total is None else total, "cpmi": np.nan}
    for pair in pairs:  # CPMI, whichever score is read off this table elsewhere
        request = replace(marks.request, spec=replace(marks.spec, score=CPMI))
        numbers["cpmi"] = Scores(request, marks.table).pair_scores()[pair]
    is_summed = whole.spec.left_to_right
    values = (whole if is_summed else marks).surprisal
    for region, mark, place in zip(regions, marked.marks, places, strict=False):
        word, surprisal = None, np.nan
        if place is not None:
            word, surprisal = units.words[place], values[list(mark) if is_summed else [place]].sum()
        numbers |= {f"mark_{region}": word, f"surprisal_{region}": surprisal}
    return numbers


def _pairs(stimuli: Stimuli) -> list[Pairs]:
    """In each sentence, the chosen regions or its only two, as units. They get a CPMI if neither is empty."""
    found: list[Pairs] = []
    for marked, suite in zip(stimuli.marked, stimuli.suite_of_row, strict=True):
        match [
            unit for at, unit in enumerate(marked.as_units[1]) if at in suite.between or not suite.between
        ]:
            case [int(first), int(second)]:
                found.append([(first, second)])
            case _:
                found.append([])
    return found


def _notes(spec: ModelSpec, stimuli: Stimuli, known: list[Scores], skips: list[str | None]) -> list[str]:
    notes = []
    if unknown := list(dict.fromkeys(word for scores in known for word in scores.unknown_words)):
        shown = ", ".join(f"“{word}”" for word in unknown[:UNKNOWN_WORDS_SHOWN])
        more = f" and {len(unknown) - UNKNOWN_WORDS_SHOWN:,} more" if unknown[UNKNOWN_WORDS_SHOWN:] else ""
        notes.append(f"{spec.title} does not know {shown}{more}, so its numbers there mean little.")
    if reasons := list(filter(None, skips)):
        notes.append(f"Sentences without numbers: {len(reasons):,} ({reasons[0]}).")
    return notes
