import shutil

from tests.support import INPUTS


def test_the_list_starts_with_the_demo_and_shows_licences(cpmi):
    _, demo, *catalogue = cpmi("treebanks").out.splitlines()
    assert demo.startswith("demo") and "model-labelled" in demo
    assert sum("-PUD " in line for line in catalogue) == 20
    assert sum("@r1.3 " in line for line in catalogue) == 15
    assert all("CC BY" in line and line.endswith("to download") for line in catalogue)


def test_get_prints_where_a_treebank_is(cpmi, tmp_path, monkeypatch):
    shutil.copy(INPUTS / "crlf.conllu", tmp_path / "kitchen.conllu")
    monkeypatch.setenv("CPMI_TREEBANKS", str(tmp_path))
    assert cpmi("treebanks").out.splitlines()[-1].split() == ["kitchen", "on", "disk"]
    assert cpmi("treebanks", "get", "kitchen").out == f"{tmp_path / 'kitchen.conllu'}\n"


def test_get_suggests_a_close_name(cpmi):
    assert "UD_French-PUD" in cpmi("treebanks", "get", "french").refusal()
