"""A study names data, models and settings. The `Analyst` turns it into a `Comparison`, and remembers."""

import threading
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from cachetools import LRUCache

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import AS_ANNOTATED, Corpus, Scheme
from engine.corpus.fairness import FEWEST_DRAWN, fair_sample
from engine.corpus.ledger import Coverage, Ledger
from engine.corpus.selection import EVERYTHING, Selection
from engine.errors import CpmiError
from engine.models.catalogue import BASELINES, CATALOGUE
from engine.models.language_fit import language_warning
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.scoring.request import DEFAULT_SETTINGS, Request, Settings
from engine.scoring.scores import decoding_for
from engine.scoring.service import ScoreService
from engine.treebank.detect import treebank_language
from engine.treebank.sentence import BLANK, WITHHELD, Treebank
from engine.trees.decoding import DEFAULT_DECODING, Decoding

CORPORA_KEPT = 48  # the 20 PUD languages, and as many again
SENTENCES_KEPT = 100_000  # over all models; about 10 kB each
LEDGERS_KEPT = 200
FIRST_TURN = FEWEST_DRAWN  # sentences
NOT_SCORED, NO_HEADS, OUTSIDE_SAMPLE = "not scored yet", "no heads", "scored, but outside the fair sample"


@dataclass(frozen=True)
class Study:
    treebank: Treebank
    models: tuple[ModelSpec, ...]
    decoding: Decoding = DEFAULT_DECODING
    settings: Settings = DEFAULT_SETTINGS
    selection: Selection = EVERYTHING
    scheme: Scheme = AS_ANNOTATED


@dataclass(frozen=True)
class Survey:
    """How far the scoring of a study has come."""

    study: Study
    corpus: Corpus
    chosen: list[int]  # those that pass the filters and have a tree
    without_tree: int
    coverage: list[Coverage]  # one for each model
    # Beside parallel treebanks: the sentences whose translation cannot be counted, each with the reason.
    unmatched: Sequence[tuple[int, str]] = ()

    @cached_property
    def shared(self) -> list[int]:
        """The sentences that count: all that can be scored or, until they are, a fair sample of them."""
        return sorted(self._fair_sample[1])

    @property
    def selection(self) -> Selection:
        """The one that gives `shared`, whatever else is scored later."""
        return self._fair_sample[0]

    @cached_property
    def obstacles(self) -> dict[int, str]:
        """Why each chosen sentence that is not ready is not."""
        reasons = [
            *self.unmatched,
            *((index, NOT_SCORED) for each in self.coverage for index in each.pending),
            *(reason for each in self.coverage for reason in each.skipped.items()),
        ]
        return dict(sorted(reasons, key=lambda reason: reason[1] != NOT_SCORED))  # a lasting reason wins

    @cached_property
    def left_out(self) -> dict[str, int]:
        """Why sentences that pass the filters are not counted, and how many for each reason."""
        reasons = Counter({NO_HEADS: self.without_tree}) + Counter(self.obstacles.values())
        reasons[OUTSIDE_SAMPLE] = len(self.chosen) - len(self.obstacles) - len(self.shared)
        return dict(+reasons)

    @cached_property
    def pending(self) -> list[Request]:
        """In the order of the lots, so that an unfinished run is a fair sample.

        Models take turns, so a comparison grows from the start; ever longer ones, to reload less.
        """
        waiting = (index for index in self._drawn if self.obstacles.get(index) == NOT_SCORED)
        ranks = {index: rank for rank, index in enumerate(waiting)}
        places = [
            (rank, c.pending[at]) for c in self.coverage for at, rank in ranks.items() if at in c.pending
        ]
        return [request for _, request in sorted(places, key=lambda p: (p[0] // FIRST_TURN).bit_length())]

    @cached_property
    def _drawn(self) -> list[int]:
        return self.study.selection.drawn(self.study.treebank, self.study.settings.seed)

    @cached_property
    def _fair_sample(self) -> tuple[Selection, set[int]]:
        unscored = {index for index, why in self.obstacles.items() if why == NOT_SCORED}
        wanted = set(self.chosen).difference(self.obstacles) | unscored
        return fair_sample(self.study.selection, self._drawn, wanted, unscored)

    @cached_property
    def unknown_shares(self) -> dict[str, float]:
        """For each model that is run, the share of the counted words that it does not know."""
        sentences = self.corpus.source.sentences
        words = sum(len(sentences[index].scored) for index in self.shared)
        shares = {}
        for ledger in (each.ledger for each in self.coverage if each.ledger.spec.runs_model):
            tables = ((sentences[index], ledger.scores[index].table) for index in self.shared)
            unknown = sum(
                not one.punctuation[word] for one, table in tables if table for word in table.unknown
            )
            shares[ledger.spec.name] = unknown / max(words, 1)
        return shares

    @property
    def unknown_note(self) -> str:
        titles = {spec.name: spec.title for spec in self.study.models}
        parts = [
            f"{titles[name]} {share:.1%}" if share >= 0.001 else f"{titles[name]} under 0.1%"
            for name, share in self.unknown_shares.items()
            if share
        ]
        return (
            f"Words outside a model's vocabulary, whose scores mean little: {', '.join(parts)}."
            if parts
            else ""
        )

    @property
    def warnings(self) -> list[str]:
        language = treebank_language(self.study.treebank)
        return list(filter(None, (*self.corpus.warnings, language_warning(self.study.models, language))))

    @property
    def notes(self) -> list[str]:
        return list(filter(None, (*self.warnings, left_out_note(self.left_out), self.unknown_note)))


class Analyst:
    """Threads may share one. Its memory is bounded: what was used longest ago goes first."""

    def __init__(self, service: ScoreService | None = None) -> None:
        self.service = service or ScoreService()
        self.corpus = lru_cache(CORPORA_KEPT)(Corpus)
        self._ledgers: LRUCache[Hashable, Ledger] = LRUCache(SENTENCES_KEPT, _room_for)
        self._lock = threading.Lock()

    def survey(self, study: Study) -> Survey:
        if not study.models:
            raise CpmiError("Choose at least one model.")
        for spec in study.models:
            decoding_for(spec, study.decoding)  # refuses now what would fail after the scoring
            if spec.runs_model and all(set(one.words) == {BLANK} for one in study.treebank.sentences):
                raise CpmiError(
                    f"{spec.title} has nothing to read in {study.treebank.name}: {WITHHELD}. "
                    "The treebank's README says how to add the words; the baselines need none."
                )
        corpus = self.corpus(study.treebank, study.scheme)
        passing = study.selection.indices(study.treebank, study.settings.seed)
        chosen = [index for index in passing if corpus.treebank.sentences[index].has_tree]
        if not chosen:
            raise CpmiError(
                f"The chosen sentences of {study.treebank.name} have no heads (the HEAD column is _), "
                "so there are no trees to compare with."
            )
        _require_arcs(corpus, chosen)
        coverage = [self._cover(spec, corpus, study.settings, chosen) for spec in dict.fromkeys(study.models)]
        return Survey(study, corpus, chosen, len(passing) - len(chosen), coverage)

    def compare(self, survey: Survey) -> Comparison:
        """Over the sentences that count. The baselines join the models."""
        study, corpus, shared = survey.study, survey.corpus, survey.shared
        if not shared and NOT_SCORED in survey.left_out:
            raise CpmiError(
                f"No fair sample of {study.treebank.name} is scored yet. {left_out_note(survey.left_out)} "
                "Leave out the option cached to score them, and add sample for a shorter wait."
            )
        if not shared:
            raise CpmiError(f"No sentence is left to compare. {left_out_note(survey.left_out)}")
        _require_arcs(corpus, shared)
        ledgers = {each.ledger.spec.name: each.ledger for each in survey.coverage}
        chosen = tuple(ledgers)
        for name in BASELINES:
            if name not in chosen:
                ledgers[name] = self._cover(CATALOGUE[name], corpus, study.settings, shared).ledger
        return Comparison(corpus, shared, ledgers, chosen, study.decoding)

    def complete(self, study: Study, progress: Progress = silent) -> Survey:
        """Run the models on whatever the cache lacks."""
        survey = self.survey(study)
        if not survey.pending:
            return survey
        self.service.score_corpus(survey.pending, progress)
        return self.survey(study)

    def _cover(self, spec: ModelSpec, corpus: Corpus, settings: Settings, indices: list[int]) -> Coverage:
        # A scheme changes no score, and no tree but the one that copies the gold lengths.
        treebank = corpus.treebank if spec.copies_tree else corpus.source
        key = (
            spec,
            treebank,
            Settings(seed=settings.seed) if spec.is_baseline else replace(settings, seed=0),
        )
        with self._lock:
            ledger = self._ledgers.setdefault(key, Ledger(*key))
        coverage = ledger.update(self.service, indices)
        with self._lock:
            self._ledgers[key] = ledger  # it has grown
        return coverage


def _room_for(ledger: Ledger) -> int:
    """A small one takes a fixed share. One over the bound takes all the room, and so still stays."""
    return min(max(len(ledger), SENTENCES_KEPT // LEDGERS_KEPT), SENTENCES_KEPT)


def left_out_note(left_out: dict[str, int]) -> str:
    reasons = ", ".join(f"{count:,} ({why})" for why, count in left_out.items())
    return f"Sentences left out: {reasons}." if reasons else ""


def _require_arcs(corpus: Corpus, indices: list[int]) -> None:
    if not any(corpus.treebank.sentences[index].arcs for index in indices):
        raise CpmiError(
            "These sentences have no arcs to find: an arc needs two words, and punctuation does not count."
        )
