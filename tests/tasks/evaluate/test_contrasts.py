import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

import cpmi_explorer
from engine.report.tables import number
from engine.schemes.transform import transform_treebank
from engine.stats.significance import holm, permutation_p
from engine.treebank.load import load_treebank
from engine.treebank.writer import to_conllu

MODELS = ["distilbert", "distilgpt2"]


def contrast(versus, **options):
    return cpmi_explorer.evaluate("demo", MODELS, versus=versus, **options).table("difference_of_differences")


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=8))
def test_the_p_value_counts_every_swap(leads):
    totals = np.array(list(product((1, -1), repeat=len(leads)))) @ leads
    assert permutation_p(leads) == pytest.approx(np.mean(np.abs(totals) >= abs(sum(leads))))


def test_paired_differences_have_p_values_with_holms_correction():
    evaluation = cpmi_explorer.evaluate("demo", [*MODELS, "bert-base"], limit=40)
    table, correct = (
        evaluation.table("paired_differences"),
        evaluation.table("sentences").groupby("model")["correct"],
    )
    leads = correct.get_group(MODELS[0]).to_numpy() - correct.get_group(MODELS[1]).to_numpy()
    assert table["p_value"][0] == permutation_p(leads)
    assert table["p_holm"].min() == min(1, 3 * table["p_value"].min())
    assert holm([0.5, 0.9]).tolist() == [1, 1]


def test_the_difference_of_differences_is_that_of_two_runs_and_is_paired(tmp_path):
    runs = [cpmi_explorer.evaluate("demo", MODELS, scheme=scheme) for scheme in ((), ("case", "det"))]
    first, second = (run.table("paired_differences").iloc[0] for run in runs)
    row = contrast("case+det").iloc[0]
    assert (row.lead, row.versus_lead) == (first.difference, second.difference)
    assert row.difference == pytest.approx(second.difference - first.difference)
    assert row.difference_low < row.difference < row.difference_high
    same = contrast("demo").iloc[0]
    assert same.difference_low == same.difference_high == 0

    rewritten = transform_treebank(load_treebank("demo"), ("case", "det")).treebank.sentences
    (file := tmp_path / "second.conllu").write_text(to_conllu(reversed(rewritten)), "utf-8")
    assert contrast(file).iloc[0].tolist()[4:] == row.tolist()[4:]


def test_other_sentences_are_not_paired(tmp_path):
    others = [
        replace(each, comments=(f"# sent_id = x{at}",))
        for at, each in enumerate(load_treebank("demo").sentences)
    ]
    (file := tmp_path / "other.conllu").write_text(to_conllu(reversed(others)), "utf-8")
    row, alone = (
        contrast(file).iloc[0],
        cpmi_explorer.evaluate("demo", MODELS).table("paired_differences").iloc[0],
    )
    widths = [each.difference_high - each.difference_low for each in (row, alone)]
    assert row.difference == 0 and widths[0] == pytest.approx(2**0.5 * widths[1], rel=0.15)


def test_the_command_prints_the_contrast(cpmi):
    arguments = (
        "eval",
        "demo",
        "--model",
        MODELS[0],
        "--model",
        MODELS[1],
        "--versus",
        "case",
        "--limit",
        "9",
    )
    result = json.loads(cpmi(*arguments, "--json").out)
    assert {row["setting"] for row in result["side_by_side"]} == {"demo", "demo + case"}
    difference = result["difference_of_differences"][0]["difference"]
    assert difference == contrast("case", limit=9)["difference"][0]
    assert (
        f"{number(difference, signed=True)} ["
        in cpmi(*arguments).out.partition("Difference of differences")[2]
    )


def test_pairs_have_their_place_in_the_tree():
    evaluation = cpmi_explorer.evaluate("demo", limit=20)
    pairs = evaluation.table("pairs")
    for sent_id, rows in pairs.groupby("sent_id"):
        sentence = evaluation.sentence(sent_id)._sentence
        links = np.zeros((len(sentence),) * 2)
        links[tuple(np.transpose(list(sentence.edges)))] = 1
        assert (
            rows["tree_distance"].tolist()
            == shortest_path(links, directed=False)[rows["low"], rows["high"]].tolist()
        )
    first = pairs[pairs["sent_id"] == "demo-001"].set_index(["low_word", "high_word"]).sort_index()
    assert first.loc[("girl", "found"), ["head_direction", "high_lemma"]].squeeze().tolist() == [
        "head-final",
        "find",
    ]
    assert first.loc[("found", "shell"), "head_direction"] == "head-initial"
    assert pairs["head_direction"].notna().equals(pairs["gold"])


def test_pairs_have_features_and_no_distance_between_two_roots(tmp_path):
    rows = [
        "1-2\tdu" + "\t_" * 8,
        "1\tde\tde\tADP\t_\t_\t2\tcase\t_\t_",
        "2\tle\tle\tDET\t_\tNumber=Sing\t0\troot\t_\t_",
    ]
    (file := tmp_path / "x.conllu").write_text("\n".join([*rows, "3\toui\toui\tINTJ\t_\t_\t0\troot\t_\t_\n"]))
    pairs = cpmi_explorer.evaluate(file, "random").table("pairs")
    assert pairs["high_features"].tolist() == ["Number=Sing", "_", "_"]
    assert pairs["tree_distance"].isna().tolist() == [False, True, True]
