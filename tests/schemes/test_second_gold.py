from dataclasses import replace

import pytest

from engine.errors import CpmiError
from engine.schemes.second_gold import with_trees_from
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Treebank
from tests.support import sentence

ON_IT = sentence("on it", "2 0", "case root", sent_id="a")
GO_HOME = sentence("go home", "0 1", "root advmod", sent_id="b")
UD = Treebank("ud", (ON_IT, GO_HOME))


def test_only_heads_and_labels_are_taken():
    theirs = replace(
        sentence("on it", "0 1", "root comp"), space_after=(False, False), punctuation=(True, False)
    )
    merged = with_trees_from(UD, Treebank("sud", (theirs, GO_HOME)))
    assert merged.sentences == (replace(ON_IT, heads=theirs.heads, labels=theirs.labels), GO_HOME)


def test_sentences_pair_up_by_id_in_any_order():
    assert with_trees_from(UD, Treebank("sud", (GO_HOME, ON_IT))).sentences == UD.sentences


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ((ON_IT, sentence("go away")), r"sentence 2 \(b\), word 2: 'away' instead of 'home'"),
        ((ON_IT, sentence("go")), r"sentence 2 \(b\), word 2: the end of the sentence instead of 'home'"),
        ((ON_IT,), "sentence 2 is in only one"),
        ((ON_IT, GO_HOME, sentence("more")), "sentence 3 is in only one"),
    ],
)
def test_a_difference_is_located(others, message):
    with pytest.raises(CpmiError, match=message):
        with_trees_from(UD, Treebank("sud", others))


def test_sud_stands_in_for_english_pud(shared):
    ud = load_treebank(str(shared / "treebanks/r2.7/UD_English-PUD"))
    sud = load_treebank(str(shared / "treebanks/sud-2.12/SUD_English-PUD"))
    merged = with_trees_from(ud, sud)
    assert [each.heads for each in merged.sentences] == [each.heads for each in sud.sentences]
    assert [each.text for each in merged.sentences] == [each.text for each in ud.sentences]
