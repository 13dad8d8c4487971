import json
import os
import random
import subprocess

import numpy as np
import pytest

from engine.models.resolve import resolve_model
from engine.scoring.cache import SHIPPED_PACKS, ScoreCache
from engine.scoring.packs import SUFFIX, read_pack
from engine.scoring.request import treebank_requests
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from tests.browser.server import CPMI, free_port
from tools import shipping

PACKS = sorted(SHIPPED_PACKS.rglob(f"*{SUFFIX}"))


def test_they_stay_under_15_mb():
    assert 0 < sum(path.stat().st_size for path in PACKS) < 15e6


def test_they_are_the_whole_plan_and_hold_exactly_todays_keys(shared, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    planned = {SHIPPED_PACKS / name: requests for name, requests in shipping.planned()}
    assert sorted(planned) == PACKS
    for path in PACKS:
        assert {entry.key for entry in read_pack(path)} == {request.key for request in planned[path]}, path
        assert shipping.is_current(path, planned[path]), path


def test_english_pud_is_answered_whole_with_no_model_and_no_hub(shared, tmp_path):
    offline = {
        "CPMI_TREEBANKS": str(shared / "treebanks"),
        "CPMI_CACHE": str(tmp_path / "cache"),
        "HF_HUB_CACHE": str(tmp_path / "models"),
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
    }
    command = [CPMI, "eval", "UD_English-PUD", "--model", "distilbert", "--json"]
    printed = subprocess.run(command, env=os.environ | offline, check=True, capture_output=True).stdout
    [result] = json.loads(printed)["results"]
    assert (result["sentences"], result["gold_edges"]) == (1000, 17725)


@pytest.mark.parametrize("name", ["demo", "UD_English-PUD"])
def test_a_seeded_few_distilbert_entries_equal_a_fresh_computation(name, request, tmp_path, monkeypatch):
    if name != "demo":
        monkeypatch.setenv("CPMI_TREEBANKS", str(request.getfixturevalue("shared") / "treebanks"))
    treebank = load_treebank(name)
    short = [index for index, sentence in enumerate(treebank.sentences) if len(sentence) <= 16]
    shipped = ScoreService().lookup(treebank_requests(resolve_model("distilbert"), treebank, short))
    fresh = ScoreService(ScoreCache(tmp_path / "empty", packs=tmp_path))
    for scores in random.Random(0).sample([scores for scores in shipped if scores.complete], 3):
        again = fresh.score(scores.request)
        np.testing.assert_allclose(scores.table.values, again.table.values, atol=1e-3, rtol=0)
        np.testing.assert_array_equal(scores.table.pieces, again.table.pieces)


@pytest.mark.full
def test_a_seeded_few_entries_in_each_language_equal_a_fresh_computation(shared, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    service, chance = ScoreService(), np.random.default_rng(0)
    for _, requests in shipping.planned([f"{name}/mbert" for name in shipping.pud_treebanks()]):
        if requests[0].settings.context:
            request = min(requests, key=lambda each: len(each.sentence))
            [shipped], few = service.lookup([request]), np.zeros_like(request.wanted)
            few.flat[chance.choice(np.flatnonzero(request.wanted), 2)] = True
            *_, fresh = service.pool.scorer(request.spec).fill(request.passage, few)
            np.testing.assert_allclose(shipped.table.values[few], fresh.values[few], atol=1e-3, rtol=0)
