"""A new score or family joins these tests through its line in the table."""

import subprocess
import sys

import numpy as np
import pytest

from engine.models.families import FAMILIES
from engine.models.resolve import resolve_model, score_suffixes
from engine.models.scores import SCORES
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from tests.support import REPOSITORY, sentence

SENTENCE = sentence("Otters juggle small stones", upos="NOUN VERB ADJ NOUN")


@pytest.fixture(scope="module")
def by_score(tmp_path_factory):
    """Each score's result, from the first of these models that takes it."""
    service, results = ScoreService(ScoreCache(tmp_path_factory.mktemp("cache"))), {}
    for name, score in SCORES.items():
        suffix = f"{name}-1" if score.per_layer else name
        model = "distilbert" if score.suits(FAMILIES["masked"]) else "distilgpt2"
        assert suffix in ("cpmi", *score_suffixes(resolve_model(model)))
        results[name] = service.score(Request(resolve_model(f"{model}:{suffix}"), SENTENCE))
    return results


@pytest.mark.parametrize("name", SCORES)
def test_every_score_has_its_own_numbers_key_and_explanation(name, by_score, cpmi):
    score, ours = SCORES[name], by_score[name]
    assert ours.complete and len(ours.edges()) == 3
    assert score.signed or np.nanmin(ours.matrix) >= 0
    assert score.meaning.format(**({"seen": 1, "unseen": 2} if score.predicts else {"other": "word"}))
    assert score.explanation.endswith(".") and score.explanation in cpmi("models").out
    for other in (each for each in SCORES.values() if each is not score):
        theirs = by_score[other.name]
        assert not np.allclose(ours.matrix, theirs.matrix, atol=1e-4)
        assert score.explanation != other.explanation and score.title != other.title
        shares_table = name == other.stored_as or other.name == score.stored_as
        assert (ours.request.key == theirs.request.key) == shares_table


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_every_family_has_one_way_to_its_scores_and_an_explanation(family):
    ways = (family.transformer, family.load, family.stored, family.tree, family.matrix, family.mixes or None)
    assert sum(way is not None for way in ways) == 1
    assert family.explanation.endswith(".")


def test_the_tables_import_nothing_heavy():
    code = (
        "import sys, engine.models.scores, engine.models.families;"
        "print({'torch', 'transformers', 'gensim', 'spacy', 'numba', 'pandas'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=REPOSITORY, capture_output=True, text=True)
    assert run.stdout == "set()\n", run.stderr
