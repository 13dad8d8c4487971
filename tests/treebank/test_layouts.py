import json

import pytest

from engine.errors import CpmiError
from engine.treebank.reader import read_text
from engine.treebank.sentence import Origin
from engine.treebank.summary import as_written
from engine.treebank.writer import to_conllu
from tests.support import INPUTS

FOLDER = INPUTS / "other-tools"
EXPECTED = {
    name: case for name, case in json.loads((FOLDER / "expected.json").read_text()).items() if "words" in case
}
HABITS = {
    "as written": str,
    "spaces": lambda text: text.replace("\t", "  "),
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "padded": lambda text: text.replace("\n", "\t\t\n"),
    "written back": lambda text: to_conllu(read_text(text, "first").sentences),
}


def only(rows):
    (sentence,) = read_text(rows.replace(" ", "\t").replace("|", "\n"), "pasted").sentences
    return sentence


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", EXPECTED)
def test_files_as_other_tools_write_them(name, habit):
    sentences = read_text(HABITS[habit]((FOLDER / name).read_text()), name).sentences
    assert [list(each.words) for each in sentences] == EXPECTED[name]["words"]
    assert [as_written(each)["heads"] for each in sentences] == EXPECTED[name]["heads"]
    assert (sentences[0].xpos[1], sentences[0].scored) == ("NN", (0, 1, 2, 3))


def test_malttab_words_may_look_like_comments_or_ids():
    assert only("# # 0|1 CD 1|#yes NN 1").words == ("#", "1", "#yes")
    assert only("1 CD 2 nummod|dog NN 0 root").labels == ("nummod", "root")


def test_conll_2008_has_its_tree_over_the_split_words():
    sentence = only("1 ice-cold _ JJ JJ ice ice NN 2 HMOD _ A1|2 _ _ _ _ cold cold JJ 0 ROOT cold.01 _")
    assert (sentence.words, sentence.heads, sentence.labels) == (("ice", "cold"), (1, -1), ("HMOD", "ROOT"))


def test_conll_2009_with_only_a_parsers_heads_is_not_gold():
    sentence = only("1 Go _ go _ VB _ _ _ 0 _ ROOT _ _|2 on _ on _ RP _ _ _ 1 _ PRT _ _")
    assert (sentence.heads, sentence.xpos, sentence.origin) == ((-1, 0), ("VB", "RP"), Origin.PREDICTED)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a DT 2|b NN 0|c 2", "line 3: wrong number of columns: 2 where MaltTab"),
        ("a DT 2|b NN 7", "line 2: bad head '7'"),
        ("1 a 2|2 b 0", "line 1: wrong number of columns: 3. .* global.columns"),
    ],
)
def test_a_fault_is_reported_against_the_files_own_layout(rows, message):
    with pytest.raises(CpmiError, match=message):
        only(rows)
