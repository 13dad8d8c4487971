import json

import numpy as np
import pytest

import cpmi_explorer
from engine.corpus.study import Analyst, Study
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request, tables_of
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from engine.treebank.reader import read_bytes
from engine.trees.ingredients import INGREDIENTS

TEXT = "The little girl found a shell on the beach."
DISTANCE, TIE = {"name": "distance", "weight": -1}, {"name": "tie", "model": "distilbert", "weight": 0.5}


@pytest.fixture
def recipe(tmp_path):
    def write(*ingredients, **more):
        path = tmp_path / "mine.json"
        path.write_text(json.dumps({"format": 1, "ingredients": ingredients} | more))
        return path

    return write


def test_its_scores_are_the_weighted_sum(recipe):
    mixed, cpmi = (cpmi_explorer.score(TEXT, model).cpmi for model in (recipe(DISTANCE, TIE), "distilbert"))
    expected = -np.log(3) + 0.5 * np.sqrt(abs(cpmi[0, 3]) + abs(cpmi[3, 0]))
    assert mixed[0, 3] == pytest.approx(expected) and np.isnan(mixed[0, 9])


def test_every_ingredient_suits_any_length_and_reads_neither_tags_nor_trees(recipe):
    terms = [
        {"name": name, "weight": 1} | ({"model": "word2vec"} if each.reads_model else {})
        for name, each in INGREDIENTS.items()
        if not each.needs_words
    ]
    path = recipe(*terms)
    assert [len(cpmi_explorer.score(text, path).arcs) for text in ("!", "Hi", "Hi there")] == [0, 0, 1]
    labelled = cpmi_explorer.evaluate("demo", path, ids="demo-001").sentence("demo-001")
    np.testing.assert_array_equal(labelled.cpmi, cpmi_explorer.score(labelled.words, path).cpmi)


def test_the_shipped_one_gives_arrows_and_real_heads(cpmi):
    arcs = json.loads(cpmi("parse", TEXT, "--model", "recipe-en", "--format", "json").out)["arcs"]
    assert [2, 0] in arcs and [8, 6] in arcs
    written = cpmi("parse", TEXT, "--model", "recipe-en", "--format", "conllu").out
    [tree] = read_bytes(written.encode(), "model.conllu").sentences
    assert [[head, word] for word, head in tree.arcs.items()] == arcs
    assert "The ← girl" in cpmi("parse", TEXT, "--model", "recipe-en").out
    assert "beach → on" in cpmi_explorer.draw(cpmi_explorer.score(TEXT, "recipe-en")).svg


def test_uas_counts_the_same_arcs_as_uuas_and_only_for_trees_with_heads():
    evaluation = cpmi_explorer.evaluate("demo", ["recipe-en", "distilbert", "reference"])
    table = evaluation.table().set_index("model")
    for name in ("recipe-en", "reference", "frequency"):
        right = sum(
            each.heads[word] == head
            for each in (evaluation.sentence(f"demo-{number:03}", name) for number in range(1, 121))
            for head, word in each.arcs
        )
        assert table["uas"][name] == right / table["gold_edges"][name] <= table["uuas"][name]
    assert table["uas"][["distilbert", "adjacent", "random", "lengthmatched"]].isna().all()


def test_the_frequency_baseline_follows_the_language_and_not_the_decoding():
    german = "Der Hund bellt im Garten."
    assert (4, 3) in cpmi_explorer.score(german, "frequency").arcs
    plain, other = (cpmi_explorer.evaluate("demo", **how).table() for how in ({}, {"absolute": True}))
    assert plain.iloc[-1]["model"] == "frequency" and plain.iloc[-1].equals(other.iloc[-1])


def test_a_new_sentence_is_scored_model_by_model_and_fills_their_cache(recipe, tmp_path):
    spec = resolve_model(str(recipe(DISTANCE, TIE | {"model": "word2vec"}, TIE | {"model": "lstm"})))
    service = ScoreService(ScoreCache(tmp_path / "empty", packs=tmp_path))
    first, second = (Request(spec, each, language="en") for each in load_treebank("demo").sentences[:2])
    assert [each.spec.name for each in service.unfinished([first, first.parts[0]])] == ["lstm", "word2vec"]
    steps = list(service.steps(first))
    assert steps[-1].complete and not steps[0].complete
    service.score_corpus([second])
    assert all(each.complete for each in service.lookup([*first.parts, *second.parts, second]))


def test_a_file_as_people_save_it_gives_the_same_scores(recipe):
    path = recipe({"name": " distance ", "weight": "-1", "note": "é"}, TIE, format=1.0)
    path.write_text(path.read_text(), encoding="utf-16")
    edited = cpmi_explorer.score(TEXT, path).cpmi
    np.testing.assert_array_equal(edited, cpmi_explorer.score(TEXT, recipe(DISTANCE, TIE)).cpmi)


def test_a_name_can_change_the_weights(recipe):
    changed = cpmi_explorer.score(TEXT, f"{recipe(DISTANCE, TIE)}:weights=-1,0")
    assert changed.edges == cpmi_explorer.score(TEXT, "adjacent").edges


@pytest.mark.parametrize(
    ("ingredients", "more", "cause"),
    [
        ([], {}, "at least 1 item"),
        ([DISTANCE], {"format": 2}, "newer release"),
        ([{"name": "distanse", "weight": 1}], {}, "Unknown ingredient 'distanse'"),
        ([DISTANCE, DISTANCE | {"weight": "heavy"}], {}, "ingredients 2 weight"),
        ([DISTANCE | {"weight": float("nan")}], {}, "ingredients 1 weight"),
        ([DISTANCE | {"model": "distilbert"}], {}, "takes no model"),
        ([{"name": "tie", "weight": 1}], {}, "takes a model"),
        ([TIE | {"model": "distilbert:pos"}], {}, "gold tags"),
        ([TIE | {"model": "lengthmatched"}], {}, "cannot be an ingredient"),
        ([TIE | {"model": "mine.json"}], {}, "is a recipe"),
        ([TIE | {"name": "surprisal", "model": "word2vec"}], {}, "no probability"),
    ],
)
def test_a_bad_file_names_its_cause(cpmi, recipe, ingredients, more, cause):
    assert cause in cpmi("parse", TEXT, "--model", recipe(*ingredients, **more)).refusal()


def test_bad_names_and_text_are_refused(cpmi, recipe):
    path = recipe(DISTANCE)
    for name, cause in (
        (f"{path}:weights=1,2", "takes 1 weight"),
        (f"{path}:weights=inf", "takes 1 weight"),
        (f"{path}:without-models", "was not tuned"),
        ("distilbert:without-models", "is no recipe"),
    ):
        assert cause in cpmi("parse", TEXT, "--model", name).refusal()
    path.write_text("{\n oops")
    assert "line 2" in cpmi("parse", TEXT, "--model", path).refusal()


def test_a_model_that_has_its_scores_adds_nothing_to_the_wait(recipe):
    spec = resolve_model(str(recipe(TIE, TIE | {"model": "distilbert:kl"})))
    analyst = Analyst()
    pending = analyst.survey(Study(load_treebank("demo"), (spec,))).pending
    assert {each.spec.name for each in tables_of(pending)} == {"distilbert:kl"}
