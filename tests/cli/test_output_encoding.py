"""Windows gives a redirected command a legacy code page, and a bare container can give it ASCII."""

import json
import os
import subprocess
import sys

import pytest

from tests.browser.server import CPMI

CZECH = "1\tKůň\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tběží\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"


def output(encoding, *arguments):
    run = subprocess.run(
        [CPMI, *arguments], capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.decode("utf-8")


def test_a_table_is_the_same_on_an_ascii_stream(cpmi):
    table = cpmi("eval", "demo", "--model", "adjacent").out
    assert not table.isascii()
    assert output("ascii", "eval", "demo", "--model", "adjacent") == table


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_json_keeps_every_word(encoding, tmp_path):
    (file := tmp_path / "czech.conllu").write_text(CZECH, encoding="utf-8")
    assert json.loads(output(encoding, "check", file, "--json"))["sentences"][0]["words"] == ["Kůň", "běží"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not Unicode")
def test_a_file_name_in_another_encoding_loses_no_result(tmp_path):
    (file := tmp_path / os.fsdecode(b"caf\xe9.conllu")).write_text(CZECH, encoding="utf-8")
    printed = output("utf-8", "eval", file, "--model", "adjacent", "--out", tmp_path / "results")
    assert "caf?.conllu" in printed
    record = json.loads((tmp_path / "results" / "record.json").read_bytes())
    assert "caf?.conllu" in record["command"]
