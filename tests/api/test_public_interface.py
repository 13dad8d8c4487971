import json
import re

import numpy as np
import pytest

import cpmi_explorer
from engine.models.pool import ModelPool
from engine.report.tables import records
from tests.support import REPOSITORY

TEXT = "The little girl found a shell on the beach."


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (REPOSITORY / page).read_text(encoding="utf-8"), re.S | re.M)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(examples("docs/python.md")) > 1
    for page in ("docs/python.md", "README.md"):
        names = {}
        for block in examples(page):
            exec(compile(block, page, "exec"), names)


def test_the_library_gives_the_command_lines_numbers(cpmi, monkeypatch):
    monkeypatch.delattr(ModelPool, "scorer")
    flags = "--decoder prim --abs --sample 30 --seed 3 --scheme det --json"
    printed = json.loads(cpmi("eval", "demo", *flags.split()).out)
    evaluation = cpmi_explorer.evaluate(
        "demo", decoder="prim", absolute=True, sample=30, seed=3, scheme="det"
    )
    assert records(evaluation.table()) == printed["results"] + printed["baselines"]
    assert "30 of 120 sentences" in evaluation._repr_html_()

    parsed, scored = json.loads(cpmi("parse", TEXT, "--format", "json").out), cpmi_explorer.score(TEXT)
    np.testing.assert_array_equal(scored.cpmi, np.array(parsed["cpmi"], float))
    assert [list(edge) for edge in scored.edges] == parsed["edges"]


def test_only_the_documented_names_are_public():
    evaluation = cpmi_explorer.evaluate("demo", ids="demo-001")
    scored = evaluation.sentence("demo-001")
    docs = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    members = [name for each in (evaluation, scored, cpmi_explorer.draw(scored)) for name in dir(each)]
    for name in cpmi_explorer.__all__ + [name for name in members if not name.startswith("_")]:
        assert f"`{name}" in docs
    assert cpmi_explorer.draw(scored)._repr_svg_() == cpmi_explorer.draw(cpmi_explorer.score(TEXT)).svg


def test_bad_input_names_its_cause():
    evaluation = cpmi_explorer.evaluate("demo", limit=2)
    first, second = evaluation.sentence("demo-001"), evaluation.sentence("demo-002")
    for call, cause in (
        (lambda: evaluation.table("nothing"), "The analyses are: accuracy"),
        (lambda: evaluation.sentence("demo-003"), "No sentence 'demo-003'"),
        (lambda: evaluation.sentence("demo-001", "mbert"), "not evaluated"),
        (lambda: cpmi_explorer.draw(first, second), "same words"),
        (lambda: cpmi_explorer.evaluate("demo", []), "at least one model"),
        (lambda: cpmi_explorer.score(" "), "empty"),
    ):
        with pytest.raises(cpmi_explorer.CpmiError, match=cause):
            call()
