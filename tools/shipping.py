"""The packs that ship in `assets/packs`. `make packs` computes those that are missing or out of date."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from engine.corpus.parallel import translations
from engine.models.catalogue import CATALOGUE
from engine.models.resolve import resolve_model, score_suffixes, with_layers
from engine.scoring.disk_store import Entry
from engine.scoring.packs import SUFFIX, read_pack, write_pack
from engine.scoring.request import WORDS, Request, Settings, treebank_requests
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.tasks.evaluate.analyses.ready import READY
from engine.tasks.replication.languages import (
    ENGLISH_PUD,
    PUBLISHED_CONTEXT,
    SAMPLE_STEP,
    published,
    treebank_name,
)
from engine.tasks.stimuli.design import EXAMPLE, FACTORIAL_EXAMPLE, load_stimuli
from engine.tasks.stimuli.measures import requests_for
from engine.treebank.load import DEMO, load_treebank
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import Treebank
from engine.trees.decoding import DEFAULT_DECODING

SENTENCES_A_PACK = 120
STIMULI_MODELS = ("distilbert", "bert-base", "gpt2", "reference")
# Each with whether its sentences ship whole, or only with the entries that the tab shows.
FACTORIAL_MODELS = {
    "distilbert": True,
    "gpt2": True,
    "reference": True,
    "distilgpt2": False,
}
# These ship without their other scores.
LARGER_DECODERS = ("pythia-160m", "pythia-410m", "smollm2-135m", "smollm2-360m")
LEFT_TO_RIGHT = ("distilgpt2", "gpt2", "pythia-70m", *LARGER_DECODERS)
FIFTHS = (
    "bert-base",
    "mbert",
    "roberta",
    "modernbert",
    "bart-base",
    *LEFT_TO_RIGHT,
    "distilbert:attention-5",
)
load_once = cache(load_treebank)


@dataclass(frozen=True)
class Shipment:
    treebank: str
    model: str
    choose: Callable[[Treebank], Sequence[int]]
    context: int = 0
    normalized: bool = False  # just the tables that normalising changes

    @property
    def is_counted(self) -> bool:
        """Whether it has rows in `assets/results`, which are of the words as written."""
        return self.treebank != DEMO and not self.normalized

    def parts(self) -> Iterator[tuple[str, list[Request]]]:
        """Each pack's file name and requests."""
        spec, treebank = resolve_model(self.model), load_once(self.treebank)
        chosen, settings = self.choose(treebank), Settings(self.context)
        requests = treebank_requests(spec, treebank, chosen, settings)
        if self.treebank == DEMO:
            requests = [replace(request, surprisal=WORDS) for request in requests]
        if self.normalized:
            respelled = treebank_requests(spec, normalize_treebank(treebank), chosen, settings)
            requests = [new for new, old in zip(respelled, requests, strict=True) if new.key != old.key]
        size = SENTENCES_A_PACK if len(requests) <= SENTENCES_A_PACK else 100
        context = f".context{self.context}" if self.context else ""
        stem = self.model.replace(":", ".") + context + (".normalized" if self.normalized else "")
        for part, start in enumerate(range(0, len(requests), size)):
            yield f"{self.treebank}/{stem}.{part}{SUFFIX}", requests[start : start + size]


def every(step: int) -> Callable[[Treebank], Sequence[int]]:
    return lambda treebank: range(0, len(treebank), step)


def fair_parallel(treebank: Treebank) -> Sequence[int]:
    places = translations(load_once(ENGLISH_PUD), treebank)
    return sorted(place for english, place in places.items() if english % SAMPLE_STEP == 0)


def pud_treebanks() -> dict[str, str]:
    """Each with its language."""
    return {treebank_name(language): language for language in published(DEFAULT_DECODING)["language"]}


def shipments() -> list[Shipment]:
    """Those that pages need most come first."""
    pinned = [row for row in CATALOGUE.values() if row.revision and row.name not in LARGER_DECODERS]
    attention = [f"{row.name}:attention-{row.layer_count * 5 // 6}" for row in pinned]
    vector_scores = [
        f"{row.name}:{score}"
        for row in pinned
        for score in score_suffixes(row)
        if score in ("dist", "pos", "pos-ib")
    ]
    first = ["distilbert", "bert-base", "mbert", "distilgpt2"]
    others = [row.name for row in pinned if row.name not in first]
    trained = [
        row.name for row in CATALOGUE.values() if row.weights and row.language == "en" and row.runs_model
    ]
    tenths = [
        "bert-large",
        "bert-base:pos",
        "bert-base:pos-ib",
        "bert-base:attention-10",
        "bert-base-uncased:dist",
    ]
    on_demo = others + attention + vector_scores
    ready = with_layers(model for each in READY for model in each.models)
    compared = [each.name for model in ready for each in resolve_model(model).models]
    on_demo += [model for model in dict.fromkeys((*compared, *FIFTHS)) if model not in first + on_demo]
    english = [
        Shipment(ENGLISH_PUD, "distilbert", every(1)),
        Shipment(ENGLISH_PUD, "mbert", every(1), PUBLISHED_CONTEXT),
        *(Shipment(ENGLISH_PUD, model, every(5)) for model in FIFTHS),
        *(Shipment(ENGLISH_PUD, model, every(10)) for model in tenths),
    ]
    return [
        *(Shipment(DEMO, model, every(1)) for model in first + trained + on_demo),
        *english,
        *(replace(shipment, normalized=True) for shipment in english),
        *(
            Shipment(name, "mbert", fair_parallel, PUBLISHED_CONTEXT)
            for name in pud_treebanks()
            if name != ENGLISH_PUD
        ),
    ]


def matches(patterns: Sequence[str], treebank: str, model: str) -> bool:
    return not patterns or any(Path(treebank, model).match(one) for one in patterns)


def planned(patterns: Sequence[str] = ()) -> Iterator[tuple[str, list[Request]]]:
    """Each pack's file name and requests, for every `treebank/model` that matches a pattern."""
    for shipment in shipments():
        if matches(patterns, shipment.treebank, shipment.model):
            yield from shipment.parts()
    for model in STIMULI_MODELS:
        if matches(patterns, "stimuli", model):  # whole, so that each row opens as a sentence too
            yield f"stimuli/{model}.0{SUFFIX}", _whole(model, EXAMPLE)
    for model, is_whole in FACTORIAL_MODELS.items():
        if matches(patterns, "stimuli", model):
            spec = resolve_model(model)
            asked = requests_for(spec, load_stimuli(FACTORIAL_EXAMPLE)) if spec.predicts_words else []
            requests = [each for pair in asked for each in pair]
            requests += _whole(model, FACTORIAL_EXAMPLE) if is_whole else []
            yield f"stimuli/{model}.factorial.0{SUFFIX}", list({each.key: each for each in requests}.values())


def _whole(model: str, path: Path) -> list[Request]:
    spec = resolve_model(model)
    return [Request(spec, each.sentence, surprisal=WORDS) for each in load_stimuli(path).marked]


def is_current(path: Path, requests: Sequence[Request]) -> bool:
    tables = {entry.key: entry.table for entry in read_pack(path)}
    return tables.keys() == {request.key for request in requests} and not any(
        Scores(request, tables[request.key]).lacks_boundaries for request in requests
    )


def build(folder: Path, patterns: Sequence[str]) -> Iterator[Path]:
    """Write each planned pack that is missing or stale."""
    service = ScoreService()
    for name, requests in planned(patterns):
        path = folder / name
        if path.exists() and is_current(path, requests):
            continue
        service.score_corpus([request for request in requests if request.reads_boundaries])  # in batches
        scored = [service.score(request) for request in requests]
        write_pack(path, [Entry(s.request.key, s.request.identity, s.table) for s in scored if s.table])
        yield path
