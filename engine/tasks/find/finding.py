"""The one road from a question to the scores of its matches and controls.

The question alone decides which pairs count. What is cached only saves time.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.ledger import Coverage, Ledger
from engine.corpus.study import NOT_SCORED, OUTSIDE_SAMPLE, Analyst, Study, Survey, left_out_note
from engine.errors import CpmiError
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.stats.estimate import Floats
from engine.tasks.find.pattern import Pattern
from engine.tasks.find.search import Search, search
from engine.trees.decoding import Decoding


@dataclass(frozen=True)
class Question:
    study: Study
    pattern: Pattern
    pair: tuple[str, str]
    whole: bool = False  # all controls in place of a sample, and the models' trees
    cached: bool = False  # run no model: if scores are lacking, search the fair sample that has them


@dataclass(frozen=True, eq=False)
class Reading:
    """One model's scores for a search. A score is NaN where it is not computed yet."""

    spec: ModelSpec
    scores: Floats  # of the matches
    controls: pd.DataFrame  # those in use: low, high, kind, score
    is_sampled: bool
    unknown: int  # matches and controls with a word that the model does not know
    in_tree: NDArray[np.bool_] | None  # for each match, if the question is `whole`
    pending: list[Request]


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    survey: Survey
    search: Search
    readings: list[Reading]
    is_partial: bool  # a fair sample stands in for the chosen sentences

    @property
    def study(self) -> Study:
        """The one that gives these numbers, whatever is scored later."""
        study = self.question.study
        return replace(study, selection=self.survey.selection) if self.is_partial else study

    @property
    def pending(self) -> list[Request]:
        if self.question.whole and not self.is_partial:
            return self.survey.pending
        return [request for reading in self.readings for request in reading.pending]

    @property
    def left_out(self) -> dict[str, int]:
        passing = () if self.is_partial else (NOT_SCORED, OUTSIDE_SAMPLE)
        return {why: count for why, count in self.survey.left_out.items() if why not in passing}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before citing the numbers."""
        unknown = (
            f"Matches and controls with a word that {each.spec.title} does not know: {each.unknown:,}."
            for each in self.readings
            if each.unknown
        )
        return list(
            filter(None, (*self.survey.warnings, left_out_note(self.left_out), *self.search.notes, *unknown))
        )


def look(analyst: Analyst, question: Question) -> Finding:
    """From what is scored already. No model runs."""
    survey = analyst.survey(question.study)
    sentences = [index for index in survey.chosen if survey.obstacles.get(index, NOT_SCORED) == NOT_SCORED]
    if not sentences:
        raise CpmiError(f"No sentence is left to search. {left_out_note(survey.left_out)}")
    finding = _finding(analyst.service, question, survey, sentences, is_partial=False)
    if not (question.cached and finding.pending):
        return finding
    if not survey.shared:
        raise CpmiError(
            f"No fair sample of {question.study.treebank.name} is scored yet. Leave out the option cached."
        )
    return _finding(analyst.service, question, survey, survey.shared, is_partial=True)


def find(analyst: Analyst, question: Question, progress: Progress = silent) -> Finding:
    """Run the models on the entries that are needed."""
    # A sentence that proves too long for a model leaves the search, and others then join the sample.
    while (finding := look(analyst, question)).pending:
        analyst.service.score_corpus(finding.pending, progress)
    return finding


def _finding(
    service: ScoreService, question: Question, survey: Survey, sentences: list[int], is_partial: bool
) -> Finding:
    found = search(survey.corpus, sentences, question.pattern, question.pair)
    controls = found.controls if question.whole else found.sampled_controls(question.study.settings.seed)
    readings = [_read(service, question, found, controls, coverage) for coverage in survey.coverage]
    return Finding(question, survey, found, readings, is_partial)


def _read(
    service: ScoreService, question: Question, found: Search, controls: pd.DataFrame, coverage: Coverage
) -> Reading:
    ledger, count = coverage.ledger, len(found.matches)
    places = found.places(pd.concat([found.matches, controls]))
    needed: dict[int, list[tuple[int, int]]] = {}
    for index, low, high in places:
        needed.setdefault(index, []).append((low, high))
    partial = {at: coverage.pending[at].only(needed[at]) for at in sorted(needed) if at in coverage.pending}
    known = ledger.scores | dict(zip(partial, service.lookup(list(partial.values())), strict=True))
    arcs = {index: known[index].pair_scores(question.study.decoding) for index in needed}
    scores = np.array([arcs[index][low, high] for index, low, high in places], np.float64)
    strange = {(at, word) for at in needed if (table := known[at].table) for word in table.unknown}
    owners = sorted({index for index, _, _ in places[:count]})
    has_trees = question.whole and not partial.keys() & owners
    return Reading(
        ledger.spec,
        scores[:count],
        controls.assign(score=scores[count:]),
        len(controls) < len(found.controls),
        sum((index, low) in strange or (index, high) in strange for index, low, high in places),
        _in_tree(found, ledger, owners, question.study.decoding) if has_trees else None,
        [request for index, request in partial.items() if not known[index].complete],
    )


def _in_tree(found: Search, ledger: Ledger, sentences: list[int], decoding: Decoding) -> NDArray[np.bool_]:
    places, counts = ledger.edges(sentences, decoding)
    owners = np.repeat(np.array(sentences, np.int64), counts)
    edges = pd.MultiIndex.from_arrays([found.corpus.numbers(owners, end) for end in places.T])
    return pd.MultiIndex.from_frame(found.matches[["low", "high"]]).isin(edges)
