"""The one road from a question to the scores of its matches and controls."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.comparison import both_ways
from engine.corpus.fairness import bias_of
from engine.corpus.ledger import Coverage, Ledger
from engine.corpus.study import NOT_SCORED, Analyst, Study, Survey, left_out_note
from engine.errors import CpmiError
from engine.experiments.find.pattern import Pattern
from engine.experiments.find.search import CONTROLS_A_MATCH, Search, search
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.stats.estimate import Floats
from engine.trees.decoding import Decoding


@dataclass(frozen=True)
class Question:
    study: Study
    pattern: Pattern
    pair: tuple[str, str]
    cached: bool = False  # search only the sentences that every model has scored whole


@dataclass(frozen=True, eq=False)
class Reading:
    """One model's scores for a search. A score is NaN where it is not computed yet."""

    spec: ModelSpec
    scores: Floats  # of the matches
    controls: pd.DataFrame  # those in use: low, high, kind, score
    is_sampled: bool
    in_tree: NDArray[np.bool_] | None  # for each match, once their sentences have whole tables
    pending: list[Request]


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    survey: Survey
    search: Search
    readings: list[Reading]

    @property
    def pending(self) -> list[Request]:
        return [request for reading in self.readings for request in reading.pending]

    @property
    def left_out(self) -> dict[str, int]:
        counts = self.survey.left_out
        return {why: count for why, count in counts.items() if self.question.cached or why != NOT_SCORED}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before citing the numbers."""
        notes = [*self.survey.warnings, left_out_note(self.left_out), *self.search.notes]
        if self.question.cached and (bias := bias_of(self.survey)):
            notes.append(bias.note)
        notes.append(self.survey.unknown_note)
        for reading in self.readings:
            title = reading.spec.title
            if reading.is_sampled:
                notes.append(
                    f"For {title}, only the entries needed were computed, and the controls are a sample: "
                    f"{len(reading.controls):,} of {len(self.search.controls):,}, up to {CONTROLS_A_MATCH} "
                    f"a match, drawn by seed {self.question.study.settings.seed}."
                )
            if reading.in_tree is None:
                notes.append(f"The share in the tree of {title} waits until the sentences are scored whole.")
        return list(filter(None, notes))


def look(analyst: Analyst, question: Question) -> Finding:
    """From what is scored already. No model runs."""
    survey = analyst.survey(question.study)
    skipped = {index for coverage in survey.coverage for index in coverage.skipped}
    sentences = survey.shared if question.cached else [i for i in survey.chosen if i not in skipped]
    if not sentences:
        raise CpmiError(f"No sentence is left to search. {left_out_note(survey.left_out)}")
    found = search(survey.corpus, sentences, question.pattern, question.pair)
    readings = [_read(analyst.service, question.study, found, coverage) for coverage in survey.coverage]
    return Finding(question, survey, found, readings)


def find(analyst: Analyst, question: Question, whole: bool = False, progress: Progress = silent) -> Finding:
    """Run the models on the entries that are needed or, with `whole`, on all."""
    if whole and question.cached:
        raise CpmiError("Choose cached, which runs no model, or whole, which scores everything; not both.")
    if whole:
        look(analyst, question)  # refuses now what would fail after the scoring
        analyst.complete(question.study, progress)
    # A sentence that proves too long for a model leaves the search, and others then join the sample.
    while (finding := look(analyst, question)).pending:
        for reading in finding.readings:
            analyst.service.score_corpus(reading.pending, progress)
    return finding


def _read(service: ScoreService, study: Study, found: Search, coverage: Coverage) -> Reading:
    ledger, corpus, matches = coverage.ledger, found.corpus, found.matches
    partial = {index: coverage.pending[index] for index in found.sentences if index in coverage.pending}
    known = ledger.scores | dict(zip(partial, service.lookup(list(partial.values())), strict=True))
    both = pd.concat([matches, found.controls], ignore_index=True)
    scores, control_scores = np.split(_pair_scores(found, known, both), [len(matches)])
    controls = found.controls.assign(score=control_scores)
    if controls["score"][np.isin(corpus.sentence[controls["low"]], list(partial))].isna().any():
        controls = controls.loc[found.sampled_controls(study.settings.seed).index]
    gaps = pd.concat([matches[np.isnan(scores)], controls[controls["score"].isna()]])
    needed: dict[int, list[tuple[int, int]]] = {}
    for index, low, high in found.places(gaps):
        if index in partial:
            needed.setdefault(index, []).append((low, high))
    pending = service.unfinished([partial[index].only(pairs) for index, pairs in sorted(needed.items())])
    owners = np.unique(corpus.sentence[matches["low"]]).tolist()
    in_tree = None if partial.keys() & owners else _in_tree(found, ledger, owners, study.decoding)
    return Reading(ledger.spec, scores, controls, len(controls) < len(found.controls), in_tree, pending)


def _in_tree(found: Search, ledger: Ledger, sentences: list[int], decoding: Decoding) -> NDArray[np.bool_]:
    places, counts = ledger.edges(sentences, decoding)
    owners = np.repeat(np.array(sentences, np.int64), counts)
    edges = pd.MultiIndex.from_arrays([found.corpus.numbers(owners, end) for end in places.T])
    return pd.MultiIndex.from_frame(found.matches[["low", "high"]]).isin(edges)


def _pair_scores(found: Search, known: dict[int, Scores], pairs: pd.DataFrame) -> Floats:
    if pairs.empty:
        return np.zeros(0)
    corpus = found.corpus
    rows, indices = pd.factorize(corpus.sentence[pairs["low"]])
    low, high = corpus.word[pairs["low"]], corpus.word[pairs["high"]]
    return both_ways([known[index] for index in indices.tolist()], rows, low, high).mean(axis=0)
