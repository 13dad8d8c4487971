"""Requests for a few entries, and runs whose batches span sentences."""

import numpy as np
import pytest

from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from tests.support import sentence

POOL = ModelPool("cpu")
ANIMALS = ("cat", "dog", "fox", "hen")
TEXTS = [f"the {one} saw a {other} ." for one in ANIMALS for other in ANIMALS]


def service(folder=None):
    return ScoreService(ScoreCache(folder), POOL)


def requests(folder):
    return [Request(resolve_model(folder), sentence(text)) for text in TEXTS]


def watch(folder, monkeypatch):
    """The number of inputs in each batch from now on."""
    reader, sizes = POOL.scorer(resolve_model(folder)).reader, []
    log_probs = reader.log_probs
    monkeypatch.setattr(reader, "log_probs", lambda batch: sizes.append(len(batch.hide)) or log_probs(batch))
    return sizes


@pytest.mark.parametrize(("kind", "inputs"), [("bert", 7), ("gpt2", 2)])
def test_a_few_entries_of_many_sentences_take_one_batch(kind, inputs, tiny_model, monkeypatch, tmp_path):
    whole = requests(tiny_model(kind))
    expected = [service(tmp_path / "whole").score(request) for request in whole]
    few, sizes = [r.only([(1, 4)], range(6)) for r in whole], watch(tiny_model(kind), monkeypatch)
    service().score_corpus(few)
    assert sizes == [inputs * len(few)]
    for ours, theirs in zip(service().lookup(few), expected, strict=True):
        assert ours.complete and np.isfinite(ours.matrix).sum() == 6 + 2
        assert ours.pair_scores()[1, 4] == pytest.approx(theirs.pair_scores()[1, 4], abs=1e-4)
        assert ours.pseudo_log_likelihood == pytest.approx(theirs.pseudo_log_likelihood, abs=1e-4)
    assert not any(scores.complete for scores in service().lookup(whole))
    assert all(scores.complete for scores in service(tmp_path / "whole").lookup(few))


def test_a_cancelled_run_keeps_finished_and_begun_sentences_and_repeats_nothing(tiny_model, monkeypatch):
    whole, sizes = requests(tiny_model()), watch(tiny_model(), monkeypatch)
    monkeypatch.setattr(POOL.scorer(whole[0].spec), "token_budget", 200)
    steps = service().corpus_steps(whole)
    while not sizes:
        next(steps)
    assert service().lookup(whole)[0].complete, "saved while the run goes on"
    steps.close()
    assert 0 < service().lookup(whole)[1].fraction_done < 1
    reports = []
    service().score_corpus(whole, lambda _, done, total: reports.append(done / total))
    assert sum(sizes) == len(whole) * (6 + 10)
    assert reports == sorted(reports) and reports[-1] == pytest.approx(1)


def test_a_run_keeps_near_the_order_given(tiny_model, monkeypatch):
    monkeypatch.setattr("engine.scoring.shared_batches.MOST_SENTENCES", 4)
    spec, scoring = resolve_model(tiny_model()), service()
    mixed = [Request(spec, sentence(text + " a" * (at % 3))) for at, text in enumerate(TEXTS)]
    freed = []
    monkeypatch.setattr("engine.models.transformer.runner.free_after_batch", freed.append)
    sizes = watch(tiny_model(), monkeypatch)
    for _ in scoring.corpus_steps(mixed):
        done = [scores.complete for scores in scoring.lookup(mixed)]
        assert not any(done[[*done, False].index(False) + 4 :])
    assert all(done) and len(freed) == len(sizes)


def test_a_sentence_beyond_the_window_is_skipped_and_the_rest_go_on(tiny_model):
    first, last, *_ = requests(tiny_model())
    long, scoring = Request(first.spec, sentence("x" * 99)), service()
    scoring.score_corpus([first, long, last])
    assert [scores.complete for scores in scoring.lookup([first, long, last])] == [True, False, True]
    assert "window" in scoring.skip_reason(long)
