import json
import re

import pytest

from tests.support import INPUTS


def test_json_has_heads_as_in_the_file(cpmi):
    run = cpmi("check", INPUTS / "heads_missing.conllu", "--json")
    assert (run.code, run.err) == (0, "")
    assert json.loads(run.out)["sentences"][1] == {
        "sent_id": "s2",
        "words": ["We", "poured", "the", "tea", "."],
        "heads": [2, 0, None, 2, 2],
        "labels": ["nsubj", "root", "_", "obj", "punct"],
    }


def test_the_summary_counts_what_was_read(cpmi):
    lines = cpmi("check", INPUTS / "several_roots.conll").out.splitlines()
    counts = dict(re.split("  +", line) for line in lines)
    assert (counts["sentences"], counts["words"], counts["gold edges"]) == ("2", "11", "5")
    assert counts["sentences with several roots"] == "1"


def test_the_demo_is_not_called_gold(cpmi):
    out = cpmi("check", "demo").out
    assert "model-labelled" in out and "gold" not in out


def test_a_legacy_file_opens_with_its_encoding(cpmi):
    assert re.search("line 2: .* --encoding", cpmi("check", INPUTS / "latin1.conll").refusal())
    run = cpmi("check", INPUTS / "latin1.conll", "--encoding", "latin-1", "--json")
    assert json.loads(run.out)["sentences"][0]["words"][1] == "Bäcker"


@pytest.mark.parametrize("encoding", ["klingon", "hex", "ascii", "utf-16", "idna", "punycode"])
def test_a_wrong_encoding_is_one_line(cpmi, encoding):
    assert "encoding" in cpmi("check", INPUTS / "latin1.conll", "--encoding", encoding).refusal()


@pytest.mark.parametrize("name", ["nowhere.conllu", "", "x" * 5000, "a\nb"], ids=lambda name: repr(name[:9]))
def test_a_missing_file_is_one_line(cpmi, name):
    assert re.search("no file|No treebank|Cannot read", cpmi("check", name).refusal())


def test_a_legacy_encoding_on_a_utf8_file_gives_a_warning(cpmi):
    assert "valid UTF-8" in cpmi("check", INPUTS / "right_to_left.conllu", "--encoding", "latin-1").err
    assert cpmi("check", INPUTS / "crlf.conllu", "--encoding", "latin-1").err == ""
