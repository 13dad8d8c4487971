import numpy as np
import pytest

from engine.corpus.study import Analyst, Study
from engine.models.resolve import resolve_model
from engine.schemes.transform import transform_sentence
from engine.tasks.parser_study.charts import before_and_after, margin_part
from engine.tasks.parser_study.margins import margin_changes
from engine.tasks.sentence.input import demo
from engine.treebank.sentence import Treebank
from tests.support import sentence

MAT = sentence("She sat on the mat", "2 0 5 5 2", "nsubj root case det obl", sent_id="1")


def test_the_change_in_margin_by_hand(tmp_path):
    # The model's tree is She–sat, sat–on, on–mat, the–mat: 3 of UD's 4 arcs, and all 4 once "on" is the head.
    matrix = np.zeros((5, 5))
    matrix[[0, 1, 2, 3], [1, 2, 4, 4]] = 1
    np.savez(tmp_path / "model.npz", **{"1": matrix})
    study = Study(Treebank("one", (MAT,)), (resolve_model(str(tmp_path / "model.npz")),))
    table = margin_changes(Analyst(), study).set_index("rule")[["uuas", "adjacent", "margin", "change"]]
    assert table.loc["mark"].tolist() == [0.75, 0.5, 0.25, 0]
    assert table.loc["case"].tolist() == [1, 0.75, 0.25, 0]
    assert table.loc["det"].tolist() == [0.5, 0.75, -0.25, -0.5]


def test_a_rule_that_changes_nothing_has_an_empty_paired_interval_and_no_model_runs(monkeypatch):
    monkeypatch.setattr("engine.models.pool.ModelPool.scorer", lambda *_: pytest.fail("a model ran"))
    treebank = Treebank("start", demo().sentences[:3])
    table = margin_changes(Analyst(), Study(treebank, (resolve_model("distilbert"),))).set_index("rule")
    assert table.loc["mwe", ["change_low", "change_high"]].tolist() == [0, 0]
    assert table.loc["mwe", "margin_low"] < table.loc["mwe", "margin_high"]


def test_the_words_that_moved_are_highlighted():
    diagram = before_and_after(MAT, transform_sentence(MAT, ["case"]), ["case"])
    moved = [{arc.edge for arc in tier.arcs if arc.highlighted} for tier in (diagram.above, *diagram.below)]
    assert moved == [{(2, 4), (1, 4)}, {(1, 2), (2, 4)}]


def test_every_change_is_tested_and_corrected_over_the_whole_table():
    models = (resolve_model("distilbert"), resolve_model("distilgpt2"))
    table = margin_changes(Analyst(), Study(Treebank("start", demo().sentences[:12]), models))
    assert table["p_holm"].min() == pytest.approx(min(1, len(table) * table["p_value"].min()))
    excludes_zero = (table["change_low"] > 0) | (table["change_high"] < 0)
    assert excludes_zero.any() and excludes_zero.equals(table["p_value"] < 0.05)


def test_the_chart_names_only_the_changes_that_hold_after_the_correction():
    analyst, study = Analyst(), Study(Treebank("start", demo().sentences[:3]), (resolve_model("distilbert"),))
    table, comparison = margin_changes(analyst, study), analyst.compare(analyst.survey(study))
    table = table.assign(p_value=0.01, p_holm=0.09, change=-0.1)
    assert margin_part(table, comparison).aid.endswith("no change is beyond chance.")
    table.loc[table["rule"] == "det", "p_holm"] = 0.04
    assert margin_part(table, comparison).aid.endswith("DistilBERT loses under det.")
