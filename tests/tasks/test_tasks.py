"""What every task has, because it is made from its options and its report."""

import inspect
import json
import shlex

import pandas as pd
import pytest
import typer

import cpmi_explorer
from engine.cli.tasks import command_of
from engine.report.options import option
from engine.tasks import FOLDERS, options_of
from engine.tasks.evaluate.options import Options
from engine.tasks.stimuli.design import EXAMPLE
from engine.treebank.load import DEMO_FILE

# Each has a note, and an option that is not at its default.
RUNS = {
    "eval": ("eval", "own.conllu", "--model", "distilgpt2", "--symmetrize", "max", "--sample", "9"),
    "find": ("find", "own.conllu", "pattern { V -[nsubj]-> S }", "--language", "de", "--model", "distilbert"),
    "stimuli": ("stimuli", "items.csv", "--language", "de", "--model", "gpt2", "--seed", "3"),
    "schemes": ("schemes", "own.conllu", "--rule", "det", "--runs", "2"),
}


@pytest.fixture(autouse=True)
def among_own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.conllu").write_bytes(DEMO_FILE.read_bytes())
    (tmp_path / "items.csv").write_bytes(EXAMPLE.read_bytes())


@pytest.mark.parametrize("task", RUNS)
def test_notes_and_signature_reach_all_that_a_run_writes_and_it_can_be_repeated(
    cpmi, tmp_path, task, monkeypatch
):
    run, out = cpmi(*RUNS[task], "--out", "out"), tmp_path / "out"
    record = json.loads((out / "record.json").read_bytes())
    signature, [note, *_] = record["signature"], record["notes"]
    assert f"task:{task}" in signature and signature in run.out and note in run.err
    printed = json.loads(cpmi(*shlex.split(record["command"])[1:], "--json").out)
    assert (printed["signature"], printed["notes"]) == (signature, record["notes"])
    tables = [path for path in out.glob("*.csv") if path.stat().st_size]
    assert len(tables) > 1
    for path in tables:
        first = pd.read_csv(path).iloc[0]
        assert first["signature"] == signature and note in first["notes"]
    for path in (path for path in out.glob("*.tex") if path.stat().st_size):
        assert f"% Signature: {signature}" in (text := path.read_text("utf-8")) and note in text
    assert f"task:{task}" in (out / "report.html").read_text("utf-8")
    assert cpmi("cite", out).out == (out / "methods.txt").read_text("utf-8")
    assert str(tmp_path) not in json.dumps(record)

    monkeypatch.chdir(out)
    assert cpmi("rerun", ".").out == "The numbers agree.\n"


def test_a_rerun_says_what_differs(cpmi, tmp_path):
    cpmi("eval", "own.conllu", "--model", "adjacent", "--out", "out")
    sentences = DEMO_FILE.read_text("utf-8").split("\n\n")
    (tmp_path / "own.conllu").write_text("\n\n".join(sentences[1:]), "utf-8")
    run = cpmi("rerun", "out")
    assert run.code == 1 and "accuracy.csv: sentences in row 1 was 120, and is 119" in run.out


def test_stimuli_are_counted_by_items(cpmi, tmp_path):
    cpmi(*RUNS["stimuli"], "--out", "out")
    for name in ("methods.txt", "contrasts.tex", "conditions-compact.tex"):
        assert (
            "over items" in (text := (tmp_path / "out" / name).read_text("utf-8"))
            and "over sentences" not in text
        )


@pytest.mark.parametrize(
    ("task", "name"), [("parse", "score"), ("eval", "evaluate"), ("find", "find"), ("stimuli", "stimuli")]
)
def test_python_has_every_option(task, name):
    assert set(inspect.signature(getattr(cpmi_explorer, name)).parameters) == set(options_of(task).table())


@pytest.mark.parametrize("task", FOLDERS)
def test_the_command_has_every_option(cpmi, task):
    said = cpmi(task, "--help").out
    assert all(each.switch in said for each in options_of(task).table().values() if not each.is_argument)


def test_a_new_option_is_one_field(capsys):
    class Trial(Options):
        colour: int = option(1, "A trial.", least=1)

    (app := typer.Typer()).command()(command_of(Trial))
    app(["demo", "--limit", "3", "--colour", "2", "--json"], standalone_mode=False)
    assert "|colour:2|" in json.loads(capsys.readouterr().out)["signature"]
    assert Trial(treebank="demo", colour=2).command() == "cpmi eval demo --colour 2"
    with pytest.raises(cpmi_explorer.CpmiError, match="colour must be 1 or more, not 0"):
        Trial(treebank="demo", colour=0)
