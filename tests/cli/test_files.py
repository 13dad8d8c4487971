"""Commands leave their inputs, the cache and other people's files alone, and name what is damaged."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import cpmi_explorer
from engine.corpus.study import Analyst
from tests.support import REPOSITORY

RELEASE = REPOSITORY / "tests" / "release" / "0.1.0"
ROWS = "1\t{}\t_\tX\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tX\t_\t_\t0\troot\t_\t_\n3\tc\t_\tX\t_\t_\t2\tdep\t_\t_\n\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.conllu").write_text("# sent_id = s\n" + ROWS.format("a"))
    Path("twice.conllu").write_text("".join("# sent_id = s\n" + ROWS.format(word) for word in "az"))
    np.savez("m.npz", s=np.ones((3, 3)))


@pytest.fixture
def stored(own_cache):
    own_cache.mkdir()
    return Path(shutil.copy(RELEASE / "files" / "scores.sqlite", own_cache))


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_rerun_replaces_a_released_run_and_its_own(cpmi):
    released = (RELEASE.with_name("0.2.0") / "files" / "eval" / "record.json").read_text()
    (out := Path("out")).mkdir()
    for name in (*json.loads(released)["files"], "notes.txt", "matrices-9.npz"):
        (out / name).write_text("old")
    (out / "record.json").write_text(released)
    for models in (["adjacent", "random"], ["adjacent"]):
        assert cpmi("eval", "one.conllu", "--out", out, *(f"--model={each}" for each in models)).code == 0
        old = {path.name for path in out.iterdir() if path.read_bytes() == b"old"}
        assert old == {"notes.txt", "matrices-9.npz"}
        assert len(list(out.glob("*.npz"))) == len(models) + 1
    listed = json.loads((out / "record.json").read_bytes())["files"]
    assert {path.name for path in out.iterdir()} == {*listed, *old, "record.json"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("eval one.conllu --model out/matrices-1.npz --out out", "reads"),
        ("eval one.conllu --model out/matrices-2.npz --out out", "reads"),
        ("eval out/sentences.csv --model adjacent --out out", "reads"),
        ("eval one.conllu --scheme out/sentences.csv --model adjacent --out out", "reads"),
        ("eval one.conllu --model adjacent --out one.conllu", "Cannot write"),
        ("transform ud --rule det -o ud/x-ud-test.conllu", "reads"),
        ("train lstm ud -o ud/x-ud-test.conllu", "reads"),
        ("train lstm ud -o model.safetensors.gz", "cannot be packed"),
        ("parse a --model m.npz -o m.npz", "reads"),
        ("parse a --model adjacent -o cache/scores.sqlite", "the cache"),
        ("cache export cache/scores.sqlite", "the cache"),
    ],
)
def test_no_output_replaces_an_input_or_the_cache(cpmi, stored, monkeypatch, line, cause):
    for name in ("out/sentences.csv", "ud/x-ud-test.conllu"):
        Path(name).parent.mkdir()
        shutil.copy("one.conllu", name)
    for place in (1, 2):
        shutil.copy("m.npz", f"out/matrices-{place}.npz")
    files = ["sentences.csv", "matrices-1.npz", "matrices-2.npz"]
    Path("out/record.json").write_text(json.dumps({"format": 1, "command": "cpmi eval", "files": files}))
    monkeypatch.delattr(Analyst, "complete")  # the refusal comes before the work
    before = everything()
    assert cause in cpmi(*line.split()).refusal()
    assert everything() == before


def test_packed_outputs_are_read_back(cpmi, stored):
    cpmi("transform", "one.conllu", "--rule", "det", "-o", "out.conllu.xz")
    assert (
        Path("out.conllu.xz").read_bytes().startswith(b"\xfd7z") and cpmi("check", "out.conllu.xz").code == 0
    )
    count = cpmi("cache", "export", "all.cpmipack.gz").out.split()[1]
    assert Path("all.cpmipack.gz").read_bytes().startswith(b"\x1f\x8b")
    assert cpmi("cache", "import", "all.cpmipack.gz").out == f"Imported {count} score tables.\n"


def test_repeated_ids_are_named_and_refused_where_they_look_up_a_matrix(cpmi):
    for run in (cpmi("check", "twice.conllu"), cpmi("eval", "twice.conllu", "--model", "adjacent")):
        assert run.code == 0 and "the same sent_id: 's'." in run.err
    assert "have the sent_id 's'" in cpmi("eval", "twice.conllu", "--model", "m.npz").refusal()
    np.savez("words.npz", **{f"{word} b c": np.ones((3, 3)) for word in "az"})
    with pytest.raises(cpmi_explorer.CpmiError, match="have the sent_id 's'"):
        cpmi_explorer.evaluate("twice.conllu", "words.npz").sentence("s")


@pytest.mark.parametrize("value", [np.inf, 5e39])
def test_a_score_too_large_to_rank_is_refused_except_on_the_diagonal(cpmi, value):
    np.savez("diagonal.npz", s=np.diag([value] * 3))
    np.savez("large.npz", s=np.diag([value], 2))
    assert cpmi("eval", "one.conllu", "--model", "diagonal.npz").code == 0
    assert f"word 1 with word 3 is {value:g}" in cpmi("eval", "one.conllu", "--model", "large.npz").refusal()


@pytest.mark.parametrize("offset", [6, 8, 10], ids=["version", "encrypted", "method"])
def test_a_damaged_npz_gets_one_line(cpmi, offset):
    data = bytearray(Path("m.npz").read_bytes())
    data[data.index(b"PK\x01\x02") + offset] = 99
    Path("damaged.npz").write_bytes(data)
    assert "damaged.npz is damaged" in cpmi("eval", "one.conllu", "--model", "damaged.npz").refusal()


def damage(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)


@pytest.mark.parametrize("identity", ["'{oops'", "'[1]'", "NULL", "x'ff'"])
def test_a_damaged_identity_gets_one_line(cpmi, stored, identity):
    damage(stored, f"UPDATE tables SET model = {identity} WHERE rowid = (SELECT min(rowid) FROM tables)")
    for run in (cpmi("cache", "info"), cpmi("cache", "export", "rest.cpmipack")):
        assert (run.code, run.err.count("\n")) == (0, 1) and "damaged" in run.err


@pytest.mark.parametrize(
    "statement",
    ["UPDATE tables SET model = CAST(x'ff' AS TEXT)", "DROP TABLE tables", "PRAGMA user_version = 9"],
)
def test_clearing_always_works(cpmi, stored, statement):
    damage(stored, statement)
    assert cpmi("cache", "info").refusal()
    assert cpmi("cache", "clear").code == cpmi("cache", "info").code == 0
