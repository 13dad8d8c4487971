import json
import tomllib

import cpmi_explorer
from tests.report.printed import Printed
from tests.support import REPOSITORY


def test_every_place_has_the_same_version(cpmi):
    version = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert cpmi_explorer.__version__ == version and cpmi("--version").out == f"cpmi {version}\n"
    assert f"\nversion: {version}\n" in (REPOSITORY / "CITATION.cff").read_text("utf-8")
    entries = cpmi("cite").out
    assert entries == cpmi_explorer.bibtex() and entries.count("\n@inproceedings") == 2 and version in entries
    for detail in ("2941--2963", "10.18653/v1/2021.emnlp-main.234", "146--152", "W17-0419"):
        assert detail in entries


def test_a_run_leaves_what_a_paper_needs(cpmi, tmp_path):
    flags = "--model distilbert --model distilgpt2 --decoder prim --sample 4 --seed 7 --scheme case"
    out = tmp_path / "out"
    assert cpmi("eval", "demo", *flags.split(), "--out", out, "--figures", "pdf").code == 0
    assert Printed((out / "recall_by_mean_length.pdf").read_bytes()).fits_a_column()
    assert "p (Holm)" in (out / "paired_differences.tex").read_text("utf-8")
    assert "DistilBERT" in (out / "accuracy-compact.tex").read_text("utf-8")
    assert (out / "report.html").read_text("utf-8").count("<figure><figcaption>DistilBERT") == 3

    paragraph = cpmi("cite", out).out
    options = {"decoder": "prim", "sample": 4, "seed": 7, "scheme": "case"}
    assert paragraph == (out / "methods.txt").read_text("utf-8")
    assert (
        paragraph == cpmi_explorer.evaluate("demo", ["distilbert", "distilgpt2"], **options).methods() + "\n"
    )
    record = json.loads((out / "record.json").read_bytes())
    facts = (
        "4 sentences",
        "model-labelled",
        "Prim",
        "seed 7",
        "rules: case",
        "permutation",
        "For distilgpt2",
    )
    assert all(fact in paragraph for fact in (*facts, record["models"][0]["revision"][:10]))

    assert "not a record" in cpmi("cite", out / "accuracy.csv").refusal()
    assert "record.json" in cpmi("cite", tmp_path).refusal()
    assert "--out" in cpmi("eval", "demo", "--figures", "pdf").refusal()


def test_parse_writes_what_python_saves(cpmi, tmp_path):
    result = cpmi_explorer.score(text := "The little girl found a shell on the beach.")
    drawings = dict.fromkeys(("pdf", "svg", "png", "html"), result) | {"heatmap-svg": result.heatmap()}
    for name, drawing in drawings.items():
        drawing.save(saved := tmp_path / f"saved.{name.rpartition('-')[2]}", width=9)
        assert cpmi("parse", text, "--format", name, "--width", "9", "-o", tmp_path / "written").code == 0
        assert (tmp_path / "written").read_bytes() == saved.read_bytes()
