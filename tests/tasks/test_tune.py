import json
from dataclasses import replace

import pytest

import cpmi_explorer
from engine.tasks.replication.counts import shipped_counts
from engine.treebank.load import load_treebank
from engine.treebank.sentence import ROOT, Treebank

DEMO = load_treebank("demo")


@pytest.fixture(scope="module")
def tuning():
    return cpmi_explorer.tune("demo", "distilbert")


def test_the_command_writes_a_recipe_that_gives_its_numbers_and_shuns_its_own_sentences(
    cpmi, tmp_path, tuning
):
    path, out = tmp_path / "recipe.json", tmp_path / "run"
    tuned = json.loads(cpmi("tune", "demo", "--model", "distilbert", "-o", path, "--json", "--out", out).out)
    assert (tuned["tuning_sentences"], tuned["sentences"], len(tuned["weights"])) == (60, 60, 10)
    assert tuned["gain"] == pytest.approx(tuned["uuas"] - tuned["without_models"]["uuas"])
    assert tuned["gain_low"] < tuned["gain"] < tuned["gain_high"] and tuned["uuas"] == tuning.gain["uuas"][0]

    again = json.loads(
        cpmi("eval", "demo", "--model", path, "--model", f"{path}:without-models", "--json").out
    )
    for row, expected in zip(again["results"], (tuned, tuned["without_models"]), strict=True):
        assert (row["uuas"], row["uas"]) == (expected["uuas"], expected["uas"])
    assert again["left_out"] == {"recipe (tuned, without models) was tuned on them": 60}
    assert "was tuned on this sentence" in cpmi("parse", DEMO.sentences[0].text, "--model", path).refusal()
    assert path.read_text() == (out / "recipe.json").read_text()
    assert "tuned on the trees of 60 sentences" in cpmi("cite", out).out
    assert "agree" in cpmi("rerun", out).out


def test_the_held_out_trees_have_no_part_in_the_weights(tuning):
    def chained(sentence):
        return replace(sentence, heads=(ROOT, *range(len(sentence) - 1)))

    spoiled = tuple(chained(each) if at % 2 else each for at, each in enumerate(DEMO.sentences))
    assert cpmi_explorer.tune(Treebank("other", spoiled), "distilbert").weights.equals(tuning.weights)


def test_a_copy_of_a_tuning_sentence_is_not_held_out():
    first = DEMO.sentences[:20]
    tuned = cpmi_explorer.tune(Treebank("twice", (*first, first[1], first[0])), "distilbert")
    assert tuned.gain["sentences"][0] == 9


def test_a_model_that_knows_the_trees_gains_the_rest_but_no_file_can_name_it(tmp_path):
    trees = {each.words: each.edges for each in DEMO.sentences}

    def oracle(words):
        places = range(len(words))
        return [[(i, j) in trees.get(tuple(words), ()) for j in places] for i in places]

    tuned = cpmi_explorer.tune("demo", oracle, normalize=False, limit=40)
    assert tuned.gain["uuas"][0] > 0.95 and tuned.gain["gain_low"][0] > 0.1
    with pytest.raises(cpmi_explorer.CpmiError, match="only in memory"):
        tuned.save(tmp_path / "recipe.json")


def test_a_model_that_is_of_no_use_gets_no_weight_and_the_verdict_says_so(tuning):
    def blank(words):
        return [[0] * len(words)] * len(words)

    tuned = cpmi_explorer.tune("demo", blank, limit=12)
    assert list(tuned.weights.query("model == 'blank'")["weight"]) == [0, 0]
    assert "no weight" in tuned._report.text() and "no weight" not in tuning._report.text()


def test_more_models_never_mean_more_than_ten_weights():
    models = ["distilbert", "bert-base", "gpt2", "word2vec"]
    weights = cpmi_explorer.tune("demo", models, limit=12).weights
    assert len(weights) == 10 and list(weights.query("ingredient == 'tie'")["model"]) == models


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--limit 9", "needs 10 sentences"),
        ("--model distilbert:pos", "gold tags"),
        ("--model adjacent", "cannot be an ingredient"),
        ("--model distilbert:attention-all --model gpt2", "at most 6 models"),
        ("--ingredients distance", "Name a cue"),
        ("--ingredients tie,nearness", "Unknown ingredient 'nearness'"),
        ("--model distilbert:attention-all --ingredients distance,tie,far_tie", "13 weights"),
    ],
)
def test_refusals(cpmi, flags, cause):
    assert cause in cpmi("tune", "demo", *flags.split()).refusal()


def test_english_pud(shared, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))
    gain = cpmi_explorer.tune("UD_English-PUD", "gpt2", every=5, normalize=False).gain
    shipped = shipped_counts("gains").set_index("model").loc["gpt2"]
    assert gain["sentences"][0] == shipped["sentences"] == 100
    assert gain["uuas"][0] == pytest.approx(shipped["uuas"]) and gain["uuas"][0] > 0.62

    table = cpmi_explorer.evaluate("UD_English-PUD", "recipe-en", cached=True).table()
    assert table["sentences"][0] == 100 and table["uuas"][0] > 0.70 and table["uas"][0] > 0.55
    table = cpmi_explorer.evaluate("UD_English-PUD", "frequency").table()
    assert round(table["uuas"][0], 2) == 0.53  # as the README says
