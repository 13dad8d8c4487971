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
from engine.scoring.request import DEFAULT_SETTINGS, Request, Settings
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.tasks.marks import Marked
from engine.tasks.stimuli.design import Stimuli
from engine.tasks.stimuli.headings import CONDITION, ITEM, SENTENCE

LOG_PROBABILITY = "log_probability"
UNKNOWN_WORDS_SHOWN = 8


@dataclass(frozen=True, eq=False)
class Outcome:
    stimuli: Stimuli
    models: tuple[ModelSpec, ...]
    rows: pd.DataFrame  # one for each model and sentence; a number is NaN where it is not computed
    pending: list[Request]
    notes: list[str]

    @cached_property
    def measures(self) -> list[str]:
        """The columns of `rows` that hold a model's numbers."""
        marks = max(len(each.marks) for each in self.stimuli.marked)
        has_pair = any(_pairs(each) for each in self.stimuli.marked)
        return [
            LOG_PROBABILITY,
            *(f"surprisal_{n + 1}" for n in range(marks)),
            *(["cpmi"] if has_pair else []),
        ]


def requests_for(spec: ModelSpec, marked: Marked, settings: Settings) -> tuple[Request, Request]:
    """For the sentence and for its marks. They are one request, unless a mark holds several words."""
    (units, places), sentence = marked.as_units, marked.sentence
    pairs = _pairs(marked)
    if units is sentence:
        both = Request(spec, sentence, settings).only(pairs, range(len(sentence)))
        return both, both
    whole = Request(spec, sentence, settings).only(words=range(len(sentence)))
    return whole, Request(spec, units, settings).only(pairs, (at for at in places if at is not None))


def look(
    service: ScoreService,
    stimuli: Stimuli,
    models: Sequence[ModelSpec],
    settings: Settings = DEFAULT_SETTINGS,
) -> Outcome:
    """From what is scored already. No model runs."""
    if not models:
        raise CpmiError("Choose at least one model.")
    if stimuli.fault:
        raise CpmiError(stimuli.fault)
    models = tuple(dict.fromkeys(models))
    tables, pending, notes = (
        [],
        list[Request](),
        list(filter(None, [language_warning(models, stimuli.language)])),
    )
    for spec in models:
        if not spec.predicts_words:
            better = default_model(stimuli.language)
            raise CpmiError(f"{spec.title} gives words no probability, which stimuli need. Try {better}.")
        asked = [requests_for(spec, marked, settings) for marked in stimuli.marked]
        distinct = list(dict.fromkeys(request for pair in asked for request in pair))
        known = dict(zip(distinct, service.lookup(distinct), strict=True))
        lacking = [request for request in distinct if not known[request].complete]
        pending += (request for request in lacking if not service.skip_reason(request))
        numbers = [
            _numbers(marked, known[whole], known[marks])
            for marked, (whole, marks) in zip(stimuli.marked, asked, strict=True)
        ]
        table = stimuli.table.assign(sentence=[marked.text for marked in stimuli.marked])
        first = table[[ITEM, CONDITION, SENTENCE]]
        parts = [pd.DataFrame({"model": spec.name}, table.index), first, pd.DataFrame(numbers)]
        tables.append(pd.concat([*parts, table.drop(columns=first.columns)], axis=1))
        notes += _notes(
            spec, stimuli, list(known.values()), [service.skip_reason(whole) for whole, _ in asked]
        )
    return Outcome(stimuli, models, pd.concat(tables, ignore_index=True), pending, notes)


def measure(
    service: ScoreService,
    stimuli: Stimuli,
    models: Sequence[ModelSpec],
    settings: Settings = DEFAULT_SETTINGS,
    progress: Progress = silent,
) -> Outcome:
    """Run the models on whatever the cache lacks."""
    outcome = look(service, stimuli, models, settings)
    for spec in outcome.models:
        service.score_corpus([request for request in outcome.pending if request.spec == spec], progress)
    return look(service, stimuli, models, settings) if outcome.pending else outcome


def _numbers(marked: Marked, whole: Scores, marks: Scores) -> dict[str, Any]:
    units, places = marked.as_units
    total = whole.pseudo_log_likelihood
    values = marks.table.values.astype(np.float64) if marks.table else np.full((len(units),) * 2, np.nan)
    numbers: dict[str, Any] = {LOG_PROBABILITY: np.nan if total is None else total, "cpmi": np.nan}
    for pair in _pairs(marked):  # CPMI, whichever score is read off this table elsewhere
        request = replace(marks.request, spec=replace(marks.spec, score=CPMI))
        numbers["cpmi"] = Scores(request, marks.table).pair_scores()[pair]
    for number, place in enumerate(places, 1):
        word, surprisal = (None, np.nan) if place is None else (units.words[place], -values[place, place])
        numbers |= {f"mark_{number}": word, f"surprisal_{number}": surprisal}
    return numbers


def _pairs(marked: Marked) -> list[tuple[int, int]]:
    """The two words that get a CPMI, if there are just two marks and neither is empty."""
    match marked.as_units[1]:
        case (int(first), int(second)):
            return [(first, second)]
    return []


def _notes(spec: ModelSpec, stimuli: Stimuli, known: list[Scores], skips: list[str | None]) -> list[str]:
    notes = []
    if unknown := list(dict.fromkeys(word for scores in known for word in scores.unknown_words)):
        shown = ", ".join(f"“{word}”" for word in unknown[:UNKNOWN_WORDS_SHOWN])
        more = f" and {len(unknown) - UNKNOWN_WORDS_SHOWN:,} more" if unknown[UNKNOWN_WORDS_SHOWN:] else ""
        notes.append(f"{spec.title} does not know {shown}{more}, so its numbers there mean little.")
    if reasons := list(filter(None, skips)):
        notes.append(f"Sentences without numbers: {len(reasons):,} ({reasons[0]}).")
    return notes
