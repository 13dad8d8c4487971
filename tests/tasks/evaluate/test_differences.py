import numpy as np
import pandas as pd
import pytest
from scipy.stats import t

import cpmi_explorer as cpmi
from engine.stats.significance import holm
from engine.tasks.evaluate.analyses.registry import analysis_named
from tests.tasks.evaluate.test_separation import counted_afresh
from tests.tasks.evaluate.worked import compare, write_models

SPLITS = ("differences_by_label", "differences_by_length")


def test_the_worked_case(tmp_path):
    """Only "one" finds f-g (amod, length 1), and only "two" finds b-d (nsubj, length 2)."""
    one, two = write_models(tmp_path)
    by_label, by_length = (analysis_named(name).part(compare([one, two])) for name in SPLITS)
    assert by_label.table[["label", "extra_edges"]].to_numpy().tolist() == [
        ["amod", 1],
        ["aux", 0],
        ["det", 0],
        ["nsubj", -1],
    ]
    assert by_length.table["difference"].tolist() == pytest.approx([1 / 3, -1 / 2])
    assert "one finds as many arcs as two" in by_length.explanation
    for focus in (by_label.focus(one, two, "nsubj"), by_length.focus(one, two, 2)):
        assert focus.sentences()["sent_id"].tolist() == ["s1"] and focus.arcs_in(0) == {(1, 4)}
    assert "\nlength 2 & " in by_length.compact_latex()
    assert "the same det arcs" in by_label.focus(one, two, "det").title


@pytest.mark.parametrize("name", SPLITS)
def test_the_rows_add_up_to_the_lead_whoever_else_is_chosen(name):
    three = cpmi.evaluate("demo", ["distilbert", "frequency", "distilgpt2"], every=3)
    table, correct = three.table(name), three.table().set_index("model")["correct"]
    for (first, second), rows in table.groupby(["model", "other"]):
        assert rows["extra_edges"].sum() == correct[first] - correct[second]
        assert rows["p_holm"].tolist() == holm(rows["p_value"]).tolist()
    assert three._part(name).compact_latex().count("DistilGPT-2") > 2
    two = cpmi.evaluate("demo", ["frequency", "distilgpt2"], every=3).table(name)
    pd.testing.assert_frame_equal(table.tail(len(two)).reset_index(drop=True), two)


def test_separations_are_compared_on_the_pairs_that_both_have_scored():
    def with_gaps(words):
        kept = np.arange(len(words)) != 4
        return np.where(np.outer(kept, kept), cpmi.score(words, "random").cpmi, np.nan)

    evaluation = cpmi.evaluate("demo", ["distilbert", with_gaps, "distilgpt2"], every=8)
    table, separation = evaluation.table("differences_in_separation"), evaluation.table()["separation"]
    assert table["difference"][1] == pytest.approx(separation[0] - separation[2])
    assert table["p_holm"].tolist() == holm(table["p_value"]).tolist()

    pairs = evaluation.table("pairs").eval("score = low_as_target + high_as_target")
    pairs = pairs.query("low != 4 and high != 4 and model != 'distilgpt2'")
    pairs = pairs[pairs.groupby(["distance", "low_tag", "high_tag"])["gold"].transform("nunique") == 2]

    def lead(pairs):
        return np.subtract(*(counted_afresh(rows) for _, rows in pairs.groupby("model", sort=False)))

    again = [lead(pairs[pairs["sent_id"] != each]) for each in pairs["sent_id"].unique()]
    reach = t.ppf(0.975, len(again) - 1) * np.std(again) * (len(again) - 1) ** 0.5
    row = table.iloc[0]
    assert [row.difference, row.difference_high] == pytest.approx([lead(pairs), lead(pairs) + reach])


@pytest.mark.parametrize(("normalize", "lead"), [(False, 97), (True, 100)])
def test_most_of_pythias_lead_over_gpt2_is_determiners(shared, normalize, lead):
    english = shared / "treebanks/r2.7/UD_English-PUD"
    evaluation = cpmi.evaluate(english, ["pythia-70m", "gpt2"], every=5, normalize=normalize)
    part = evaluation._part("differences_by_label")
    first = part.table.iloc[0]
    assert (first.label, first.extra_edges) == ("det", 63) and first.p_holm < 0.001
    assert f"finds {lead} more arcs than GPT-2" in part.explanation
    assert "The largest difference, +63, is in det arcs." in part.explanation
