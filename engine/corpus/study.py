"""A study names data, models and settings. The `Analyst` turns it into a `Comparison`, and remembers."""

import threading
from collections import Counter, OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import AS_ANNOTATED, Corpus, Scheme
from engine.corpus.ledger import Coverage, Ledger
from engine.corpus.selection import EVERYTHING, Selection
from engine.errors import CpmiError, log
from engine.models.catalogue import BASELINES, CATALOGUE
from engine.models.spec import ModelSpec
from engine.models.trained.parser_facts import seen_note
from engine.progress import Progress, silent
from engine.scoring.request import DEFAULT_SETTINGS, MAX_WORDS, Request, Settings
from engine.scoring.scores import decoding_for
from engine.scoring.service import ScoreService
from engine.treebank.sentence import BLANK, WITHHELD, Treebank
from engine.trees.decoding import DEFAULT_DECODING, Decoding

CORPORA_KEPT = 48  # the 20 PUD languages, and as many again
SENTENCES_KEPT = 100_000  # over all models; about 10 kB each
LEDGERS_KEPT = 200
FIRST_TURN = 4  # sentences
NOT_SCORED = "not scored yet"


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

    @cached_property
    def shared(self) -> list[int]:
        return sorted(set(self.chosen).intersection(*(each.scored for each in self.coverage)))

    @cached_property
    def left_out(self) -> dict[str, int]:
        """Why sentences that pass the filters are not counted, and how many for each reason."""
        skipped = {index: why for each in self.coverage for index, why in each.skipped.items()}
        reasons = Counter({"no heads": self.without_tree}) + Counter(skipped.values())
        reasons[NOT_SCORED] = len(self.chosen) - len(skipped) - len(self.shared)
        return dict(+reasons)

    @cached_property
    def pending(self) -> list[Request]:
        """Models take turns, so a comparison grows from the start; ever longer ones, to reload less."""
        places = [(place, request) for each in self.coverage for place, request in each.pending.items()]
        ranks = {index: rank for rank, index in enumerate(sorted({place for place, _ in places}))}
        return [
            request for _, request in sorted(places, key=lambda p: (ranks[p[0]] // FIRST_TURN).bit_length())
        ]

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
        seen = (seen_note(spec, self.study.treebank) for spec in self.study.models)
        fewest = max(self.study.settings.context, self.corpus.sizes[self.chosen].min(initial=MAX_WORDS))
        short = (spec.short_input_warning(fewest) for spec in self.study.models)
        return [*self.corpus.warnings, *filter(None, (*seen, *short))]

    def log_warnings(self) -> None:
        for warning in filter(None, (*self.warnings, left_out_note(self.left_out), self.unknown_note)):
            log.warning("%s", warning)


class Analyst:
    """Threads may share one. Its memory is bounded: what was used longest ago goes first."""

    def __init__(self, service: ScoreService | None = None) -> None:
        self.service = service or ScoreService()
        self.corpus = lru_cache(CORPORA_KEPT)(Corpus)
        self._ledgers: OrderedDict[tuple[ModelSpec, Treebank, Settings], Ledger] = OrderedDict()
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
        ledgers = [self._ledger(spec, corpus, study.settings) for spec in dict.fromkeys(study.models)]
        coverage = [ledger.update(self.service, chosen) for ledger in ledgers]
        return Survey(study, corpus, chosen, len(passing) - len(chosen), coverage)

    def compare(self, survey: Survey) -> Comparison:
        """Over the sentences that every model has scored. The baselines join them."""
        study, corpus, shared = survey.study, survey.corpus, survey.shared
        if not shared:
            raise CpmiError(f"No sentence is left to compare. {left_out_note(survey.left_out)}")
        _require_arcs(corpus, shared)
        ledgers = {each.ledger.spec.name: each.ledger for each in survey.coverage}
        chosen = tuple(ledgers)
        for name in BASELINES:
            if name not in chosen:
                ledgers[name] = self._ledger(CATALOGUE[name], corpus, study.settings)
                ledgers[name].update(self.service, shared)
        return Comparison(corpus, shared, ledgers, chosen, study.decoding, study.settings.seed)

    def complete(self, study: Study, progress: Progress = silent) -> Survey:
        """Run the models on whatever the cache lacks."""
        survey = self.survey(study)
        for coverage in survey.coverage:
            self.service.score_corpus(list(coverage.pending.values()), progress)
        return self.survey(study) if any(each.pending for each in survey.coverage) else survey

    def _ledger(self, spec: ModelSpec, corpus: Corpus, settings: Settings) -> Ledger:
        # A scheme changes no score, and no tree but the one that copies the gold lengths.
        treebank = corpus.treebank if spec.copies_tree else corpus.source
        key = (
            spec,
            treebank,
            Settings(seed=settings.seed) if spec.is_baseline else replace(settings, seed=0),
        )
        with self._lock:
            ledger = self._ledgers.setdefault(key, Ledger(*key))
            self._ledgers.move_to_end(key)
            while len(self._ledgers) > LEDGERS_KEPT or (
                len(self._ledgers) > 1 and sum(map(len, self._ledgers.values())) > SENTENCES_KEPT
            ):
                self._ledgers.popitem(last=False)
        return ledger


def left_out_note(left_out: dict[str, int]) -> str:
    reasons = ", ".join(f"{count:,} ({why})" for why, count in left_out.items())
    return f"Sentences left out: {reasons}." if reasons else ""


def _require_arcs(corpus: Corpus, indices: list[int]) -> None:
    if not any(corpus.treebank.sentences[index].arcs for index in indices):
        raise CpmiError(
            "These sentences have no arcs to find: an arc needs two words, and punctuation does not count."
        )
