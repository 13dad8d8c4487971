"""Real models against the matrices and trees that the program of Hoover et al. gave."""

import json

import numpy as np
import pytest

from engine.models.passage import span_of
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request, Settings, treebank_requests
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from engine.treebank.typed import from_words
from engine.trees.decoding import Decoding
from tests.support import REPOSITORY

OWN = json.loads((REPOSITORY / "tests" / "reference" / "own-sentences.json").read_text())
POOL = ModelPool("cpu")


def computed(request, expected, tmp_path):
    scores = ScoreService(ScoreCache(packs=tmp_path), POOL).score(request)
    np.testing.assert_allclose(scores.matrix, expected["cpmi"], atol=1e-3, rtol=0)
    assert scores.pseudo_log_likelihood == pytest.approx(expected["pseudo_log_likelihood"], abs=1e-3)
    return scores


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=[pytest.mark.full] * ("distilbert" not in case["model"])) for case in OWN],
    ids=lambda case: case["words"][0],
)
def test_our_own_sentences(case, tmp_path):
    contexts = (
        span_of(from_words(case[side])) if case[side] else span_of()
        for side in ("left_context", "right_context")
    )
    request = Request(
        resolve_model(case["model"]), from_words(case["words"]), Settings(punctuation=True), *contexts
    )
    assert computed(request, case, tmp_path).complete


@pytest.mark.parametrize(
    "model", ["distilbert-base-cased", "bert-base-cased", "bert-base-multilingual-cased"]
)
def test_pud_sentences(model, shared, tmp_path):
    cases = json.loads((shared / "reference" / "pud-sentences.json").read_text())
    cases = [case for case in cases if case["model"].endswith(f"/{model}")]
    assert cases
    for case in cases:
        treebank = load_treebank(shared / "treebanks" / "r2.7" / case["treebank"])
        settings = Settings(case["context"], punctuation=True)
        [request] = treebank_requests(resolve_model(case["model"]), treebank, [case["index"]], settings)
        assert (len(request.left), len(request.right)) == (
            case["left_context_words"],
            case["right_context_words"],
        )
        scores = computed(request, case, tmp_path)
        for name, tree in case["trees"].items():
            decoder, symmetrize, sign = name.split("/")
            edges = scores.edges(Decoding(decoder, symmetrize, sign == "abs"))
            assert edges == set(map(tuple, tree)), (case["sent_id"], name)
            assert len(edges & request.sentence.edges) == case["correct"][name]
