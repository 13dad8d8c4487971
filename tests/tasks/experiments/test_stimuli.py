import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cpmi_explorer
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.report.tables import records
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.tasks.stimuli.design import EXAMPLE, load_stimuli, stimuli_from_table
from engine.tasks.stimuli.measures import measure
from tests.tasks.experiments.support import same_numbers


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_a_row_has_the_whole_tables_numbers_from_only_its_own_entries(
    kind, tiny_model, monkeypatch, tmp_path
):
    spec, service = resolve_model(tiny_model(kind)), ScoreService()
    texts = ["the [cats] sat on [mats].", "the [big dog] [ran].", "the big dog ran.", "[a] [b] [c]"]
    stimuli = stimuli_from_table(pd.DataFrame({"sentence": texts}), "s")
    rows = measure(service, stimuli, [spec]).rows
    [stored] = service.lookup([Request(spec, stimuli.marked[0].sentence)])
    assert np.isfinite(stored.table.values).sum() == 6 + (1 if spec.left_to_right else 2)

    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "another"))
    whole = ScoreService().score(Request(spec, stimuli.marked[0].sentence, surprisal="words"))
    values, first = whole.table.values, rows.iloc[0]
    directions = [values[4, 4] - values[4, 1]] + ([] if spec.left_to_right else [values[1, 1] - values[1, 4]])
    expected = [whole.pseudo_log_likelihood, *whole.surprisal[[1, 4]], sum(directions)]
    assert list(first[["log_probability", "surprisal_1", "surprisal_2", "cpmi"]]) == pytest.approx(
        expected, abs=1e-4
    )
    assert (first["sentence"], rows["mark_1"][1]) == ("the cats sat on mats.", "big dog")
    assert rows["log_probability"][1] == rows["log_probability"][2]  # marks do not change it
    assert rows["cpmi"].isna().tolist() == [False, False, True, True]


def test_contrasts_are_paired_over_the_items_that_have_both_conditions():
    table = pd.read_csv(EXAMPLE).iloc[:0:-1]  # bad comes first, and item 1 has no good sentence
    result = cpmi_explorer.stimuli(table, "gpt2")
    grid = result.rows.pivot(index="item", columns="condition", values="log_probability")
    gaps = (grid["good"] - grid["bad"]).to_numpy()
    paired = stats.ttest_1samp(gaps[~np.isnan(gaps)], 0)
    contrast = records(result.contrasts)[0]
    assert [contrast[key] for key in ("measure", "first", "items")] == ["log_probability", "good", 11]
    assert contrast["difference"] == pytest.approx(np.nanmean(gaps))
    assert [contrast["difference_low"], contrast["difference_high"]] == pytest.approx(
        paired.confidence_interval()
    )
    assert contrast["p_value"] == pytest.approx(paired.pvalue)
    smallest = result.contrasts.loc[result.contrasts["p_value"].idxmin()]
    assert smallest["p_holm"] == pytest.approx(len(result.contrasts) * smallest["p_value"])
    wilson = stats.binomtest((gaps > 0).sum(), 11).proportion_ci(method="wilson")
    assert list(result.accuracy.loc[0, ["accuracy_low", "accuracy_high"]]) == pytest.approx(wilson)
    # GPT-2 has read the same words up to the first mark.
    same = result.contrasts.set_index("measure").loc["surprisal_1"]
    assert list(same[["difference", "first_higher", "p_value"]]) == [0, 0, 1]
    assert result.accuracy["accuracy"].item() == pytest.approx((gaps > 0).sum() / 11)


def test_the_json_is_the_same_from_an_empty_cache_and_a_full_one(cpmi, tiny_model, tmp_path, monkeypatch):
    command = ("stimuli", EXAMPLE, "--model", tiny_model(), "--json")
    first = cpmi(*command).out
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "full"))
    spec = resolve_model(tiny_model())
    ScoreService().score_corpus([Request(spec, each.sentence) for each in load_stimuli(EXAMPLE).marked])
    monkeypatch.delattr(ModelPool, "scorer")
    assert same_numbers(cpmi(*command).out, first)


def test_an_empty_mark_keeps_the_later_ones_in_their_places(tiny_model):
    sentences = {"long": ["the cat [sat] [on mats][.]"], "short": ["the cat [sat] [][.]"]}
    result = cpmi_explorer.stimuli(pd.DataFrame(sentences), tiny_model(), conditions="long,short")
    assert [row["mark_2"] for row in records(result.rows)] == ["on mats", None]
    assert list(result.rows["mark_3"]) == [".", "."] and result.rows["sentence"][1] == "the cat sat."
    assert list(result.contrasts["measure"]) == ["log_probability", "surprisal_1", "surprisal_3"]


@pytest.mark.full
def test_the_model_follows_the_language_and_a_named_one_is_checked(cpmi, tmp_path):
    (path := tmp_path / "de.txt").write_text(german := "Der Hund schläft im Garten.", encoding="utf-8")
    printed = json.loads(cpmi("stimuli", path, "--json").out)
    assert (printed["rows"][0]["model"], printed["settings"]["language"]) == ("mbert", "de")
    assert cpmi_explorer.stimuli([german]).rows["model"].item() == "mbert" and printed["notes"] == []
    assert "This text is in German" in cpmi_explorer.stimuli([german], "distilbert").notes[0]


def test_sentences_are_respelled_unless_asked_not_to(tiny_model):
    for normalize, word in ((True, "cat's"), (False, "cat’s")):
        result = cpmi_explorer.stimuli(["the [cat’s] mat"], tiny_model(), normalize=normalize)
        assert result.rows["mark_1"].item() == word


def test_conditions_under_another_heading_get_a_note():
    result = cpmi_explorer.stimuli(pd.read_csv(EXAMPLE).rename(columns={"condition": "type"}))
    assert result.notes == ["No column is headed condition, so there are no contrasts."]


def test_unpaired_conditions_have_means_but_no_contrasts():
    result = cpmi_explorer.stimuli(pd.read_csv(EXAMPLE).drop(columns="item"))
    assert result.contrasts.empty and result.accuracy.empty and len(result.conditions) == 8
    assert "No item has two conditions" in result.notes[0] and "24 items" in result._repr_html_()


def test_the_example_needs_no_model_and_the_command_gives_the_functions_numbers(cpmi, monkeypatch):
    monkeypatch.delattr(ModelPool, "scorer")
    printed = json.loads(cpmi("stimuli", EXAMPLE, "--model", "distilbert", "--model", "gpt2", "--json").out)
    result = cpmi_explorer.stimuli(EXAMPLE, ["distilbert", "gpt2"])
    for name in ("rows", "conditions", "contrasts", "accuracy"):
        assert printed[name] == records(getattr(result, name)) != []
    assert f"{result.contrasts['difference'][0]:+.3f} [" in cpmi("stimuli", EXAMPLE).out
    title = resolve_model("gpt2").title  # with its way of hiding
    assert title in cpmi("stimuli", EXAMPLE, "--model", "gpt2").out and title in result._repr_html_()


def test_a_sentence_beyond_the_window_is_counted_and_the_rest_scored(tiny_model):
    result = cpmi_explorer.stimuli(["the cat sat", "zebras " * 30], tiny_model())
    assert result.rows["log_probability"].isna().tolist() == [False, True]
    assert "without numbers: 1 (longer than the window" in result.notes[0]


def test_bad_input_names_its_cause(cpmi):
    assert "gives words no probability" in cpmi("stimuli", EXAMPLE, "--model", "adjacent").refusal()
    assert "Cannot read" in cpmi("stimuli", "missing.csv").refusal()
    for wrong in ({"source": 3}, {"source": [1]}, {"language": 1}, {"seed": "1"}, {"encoding": 8}):
        with pytest.raises(cpmi_explorer.CpmiError, match=f"^{next(iter(wrong))} must be"):
            cpmi_explorer.stimuli(**{"source": EXAMPLE} | wrong)


def test_out_keeps_words_as_text_and_never_replaces_the_stimuli(cpmi, tiny_model, tmp_path):
    (path := tmp_path / "rows.csv").write_text("condition,sentence,=note,self\n=A1,=SUM(1),@x,me\n")
    command = ("stimuli", path, "--model", tiny_model(), "--out")
    assert "rows.csv" in cpmi(*command, tmp_path).refusal()
    assert cpmi(*command, tmp_path / "out").code == 0
    rows = pd.read_csv(tmp_path / "out" / "rows.csv")
    assert rows[["condition", "sentence", "'=note"]].to_numpy().tolist() == [["'=A1", "'=SUM(1)", "'@x"]]
