import json

import pandas as pd
import pytest

from engine.treebank.load import load_treebank, with_split

KAZAKH = "UD_Kazakh-KTB@r1.3"


@pytest.fixture(autouse=True)
def treebanks(shared, own_cache, monkeypatch):
    monkeypatch.setenv("CPMI_TREEBANKS", str(shared / "treebanks"))


def test_a_name_may_end_in_a_split():
    parts = {split: load_treebank(with_split(KAZAKH, split)) for split in ("train", "dev", "test", "all")}
    whole = parts.pop("all")
    assert (len(parts["test"]), len(whole), whole.title) == (45, 450, f"{KAZAKH} (all splits)")
    assert [each.words for each in whole.sentences] == [s.words for p in parts.values() for s in p.sentences]
    assert len({each.sent_id for each in whole.sentences}) == 450


def test_every_file_of_a_run_names_treebank_and_split(cpmi, tmp_path):
    run = cpmi("eval", f"{KAZAKH}:dev", "--model", "adjacent", "--out", tmp_path / "out")
    assert run.out.startswith(f"{KAZAKH} (dev split): 45 sentences")
    files = {path: path.read_text() for path in (tmp_path / "out").glob("*") if path.suffix != ".npz"}
    for path in (path for path, text in files.items() if text and path.suffix == ".csv"):
        assert pd.read_csv(path).iloc[-1][["treebank", "split"]].tolist() == [KAZAKH, "dev"], path
    assert f"treebank {KAZAKH}, split dev" in files[tmp_path / "out" / "accuracy.tex"]
    assert json.loads(files[tmp_path / "out" / "record.json"])["split"] == "dev"


def test_a_transform_says_that_it_took_one_split(cpmi):
    assert f"of 45 sentences of {KAZAKH} (test split)" in cpmi("transform", KAZAKH, "--rule", "case").err


def test_a_split_that_is_not_there_is_refused(cpmi):
    assert "demo has no splits" in cpmi("eval", "demo:train").refusal()
    assert "has no train file, only test" in cpmi("eval", "UD_English-PUD:train").refusal()
