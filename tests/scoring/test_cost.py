"""Estimates of time, against the work that is really done."""

from dataclasses import replace

import pytest

from engine.corpus.selection import Selection
from engine.corpus.study import Analyst, Study
from engine.corpus.waits import SAMPLE_WAIT_S, quick_sample, wait_note
from engine.models.piece_counts import piece_counter
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring import cost
from engine.scoring.cache import ScoreCache
from engine.scoring.model_facts import catalogue_facts
from engine.scoring.request import Request, Settings
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from tests.support import sentence

REQUEST = Request(resolve_model("distilbert"), sentence("the big cat Zq sat , on the old Wxy mat ."))


@pytest.fixture(autouse=True)
def known_machine(monkeypatch):
    monkeypatch.setattr(cost, "product_rate", lambda: 1e11 / cost.SHARE_OF_PRODUCT_RATE)
    monkeypatch.setattr(cost, "int8_gain", lambda: 2)
    monkeypatch.setattr("engine.models.pool.has_fast_int8", lambda: True)


@pytest.mark.parametrize("entries", [None, {"words": range(12)}, {"pairs": [(1, 9), (3, 4)]}])
def test_the_count_is_that_of_the_plan(entries, tiny_model):
    request = replace(REQUEST, spec=resolve_model(tiny_model()))
    request, spec = request.only(**entries) if entries else request, request.spec
    draft = ModelPool("cpu").scorer(spec).draft(request.passage, request.wanted)
    tokens, reads = len(draft.plan.masks) * len(draft.framed.ids), len(draft.plan.input)
    expected = tokens * (3 - 1.2) * 24 * 32**2 + reads * 2 * 32 * spec.vocabulary_size
    assert cost.operations(request) == pytest.approx(expected)


def test_without_the_tokenizer_pieces_are_guessed_from_the_script():
    count = piece_counter(replace(REQUEST.spec, revision="0" * 40))
    assert 1 == count("a") < count("house") < count("домов") < count("ภาษาไ") < 5


def test_a_rate_is_learned_for_each_model_and_precision_and_a_busy_spell_is_forgotten():
    watch, spec, work = cost.Stopwatch(lambda spec: True), REQUEST.spec, cost.operations(REQUEST)
    assert watch.seconds([REQUEST]) == 2 * watch.seconds([REQUEST], "int8") == pytest.approx(work / 1e11)
    watch.record(spec, "float32", 1e13, 1000)
    assert watch.seconds([REQUEST]) == pytest.approx(work / 1e10, rel=0.02)
    for _ in range(100):
        watch.record(spec, "float32", 2e12, 10)
        watch.record(spec, "int8", 6e12, 10)
    assert watch.seconds([REQUEST]) == pytest.approx(work / 2e11, rel=0.02)
    assert watch.seconds([REQUEST], "int8") == pytest.approx(work / 6e11, rel=0.02)


def test_int8_is_offered_only_where_it_is_faster():
    service = ScoreService()
    assert service.int8_seconds([REQUEST]) == pytest.approx(service.stopwatch.seconds([REQUEST]) / 2)
    others = (
        replace(REQUEST, spec=resolve_model("gpt2")),
        replace(REQUEST, settings=Settings(precision="int8")),
        REQUEST.only([(0, 1)]),
    )
    assert not any(service.int8_seconds([request]) for request in others)
    assert not ScoreService(pool=ModelPool("cuda")).int8_seconds([REQUEST])


def test_the_list_of_models_gives_both_times():
    speeds = {facts.name: facts.speed for facts in catalogue_facts(ScoreService().stopwatch)}
    assert "in int8" in speeds["bert-large"] and "int8" not in speeds["modernbert"]


def test_a_wait_of_days_comes_with_a_sample_that_takes_minutes(monkeypatch, tmp_path):
    monkeypatch.setattr(cost, "product_rate", lambda: 2e8)
    analyst = Analyst(ScoreService(ScoreCache(packs=tmp_path)))
    study = Study(load_treebank("demo"), (REQUEST.spec,))
    seconds, survey = analyst.service.stopwatch.seconds, analyst.survey(study)
    sample = quick_sample(analyst.service, [survey], seconds(survey.pending))
    drawn = analyst.survey(replace(study, selection=Selection(sample=sample.size)))
    assert 0 < sample.seconds == pytest.approx(seconds(drawn.pending)) and sample.seconds <= SAMPLE_WAIT_S
    note = wait_note(analyst.service, survey)
    assert "--precision int8" in note and f"--sample {sample.size}: about" in note
    assert cost.duration(4 * 86400) == "about 4 days"
