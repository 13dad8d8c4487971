from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import CpmiError
from engine.models.protocol import ScoreTable
from engine.models.resolve import resolve_model
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.tasks.sentence import edit
from engine.tasks.sentence.compare import pair_changes, paired_with, shared_arcs
from engine.tasks.sentence.input import Choice, choose
from engine.tasks.sentence.resplit import same_words, split_text
from engine.tasks.sentence.why import Role, explain
from engine.treebank.sentence import ROOT, Origin
from engine.treebank.validate import find_cycle
from engine.treebank.writer import to_conllu
from engine.trees.decoding import Decoding
from tests.support import sentence

TEA = sentence("We poured the tea .", "2 0 4 2 2", "nsubj root det obj punct", "PRON VERB DET NOUN PUNCT")


def test_a_new_head_and_a_new_root():
    assert edit.with_head(TEA, 2, 1).heads == (1, ROOT, 1, 1, 1)
    rooted = edit.with_head(TEA, 3, ROOT)
    assert (rooted.heads, rooted.labels[1::2], rooted.origin) == (
        (1, 3, 3, ROOT, 1),
        ("dep", "root"),
        Origin.EDITED,
    )


def test_cycles_and_strange_heads_are_refused_in_words():
    with pytest.raises(CpmiError, match=r"“the” already depends on “poured”.*cycle"):
        edit.with_head(TEA, 1, 2)
    with pytest.raises(CpmiError, match="“the” → “tea” → “the”"):
        edit.with_columns(TEA, (1, ROOT, 3, 2, 1), TEA.labels, TEA.upos)
    with pytest.raises(CpmiError, match="from 1 to 5"):
        edit.with_columns(TEA, (9, ROOT, 3, 1, 1), TEA.labels, TEA.upos)


def test_a_changed_tag_decides_what_is_punctuation():
    assert edit.with_columns(TEA, TEA.heads, TEA.labels, ("PUNCT", "X", "X", "X", "SYM")).scored == (
        1,
        2,
        3,
        4,
    )


def test_a_new_split_keeps_the_text():
    split = edit.with_words(TEA, ["We", "pour", "ed", "the", "tea."])
    assert (split.text, split.has_tree) == (TEA.text, False)
    assert (split.heads, split.labels) == ((1, ROOT, None, 4, 1), ("nsubj", "root", "_", "det", "obj"))
    assert edit.with_words(split, TEA.words).edges == TEA.edges
    with pytest.raises(CpmiError, match="Only add or remove spaces"):
        edit.with_words(TEA, ["We", "spilled"])


def test_a_joined_word_keeps_its_space_and_can_be_cut_again():
    city = sentence("We like New York .", "2 0 4 2 2")
    joined = edit.from_link(edit.to_link(edit.with_words(city, ["We", "like", "NewYork", "."])))
    assert (joined.words[2], joined.text, joined.heads) == ("New York", city.text, (1, ROOT, 1, 1))
    assert "\n3\tNew York\t" in to_conllu([joined])
    assert same_words(city, joined) == {0: 0, 1: 1, 4: 3}
    again = edit.with_words(joined, city.words)
    assert (again.words, again.text) == (city.words, city.text)


@pytest.mark.parametrize(
    ("second", "has_its_tree"),
    [("We poured the tea.", True), ("We spilled the tea.", True), ("Nobody saw a thing.", False)],
)
def test_a_minimal_pair_shares_a_corrected_tree(second, has_its_tree):
    first = Choice(edit.with_head(TEA, 2, 1))
    heads = paired_with(choose(second, "en", []), first).sentence.heads
    assert heads == (first.sentence.heads if has_its_tree else (None,) * 5)


def test_what_changes_nothing_leaves_a_gold_tree_gold():
    spaced = replace(TEA, words=("We", "poured", "10 000", "teas", "."))
    assert edit.with_words(spaced, split_text(spaced).split()) is spaced
    assert edit.with_head(TEA, 2, 3) is edit.with_columns(TEA, TEA.heads, TEA.labels, TEA.upos) is TEA


@given(st.sets(st.integers(1, 14)))
def test_any_split_keeps_a_tree_free_of_cycles_and_the_arcs_between_untouched_words(cuts):
    letters = "".join(TEA.words)
    split = edit.with_words(TEA, [letters[start:end] for start, end in pairwise([0, *sorted(cuts), 15])])
    assert not find_cycle(split.heads) and split.heads.count(ROOT) == 1
    for word, head in TEA.arcs.items():
        if {TEA.words[word], TEA.words[head]} <= set(split.words):
            assert split.words[split.heads[split.words.index(TEA.words[word])]] == TEA.words[head]


def test_a_second_root_in_the_table_takes_the_old_one_as_its_dependent():
    assert edit.with_columns(TEA, (1, ROOT, 3, ROOT, 1), TEA.labels, TEA.upos) == edit.with_head(TEA, 3, ROOT)


def test_a_link_leaves_out_what_the_treebank_has_and_refuses_a_cut_off_file():
    original = edit.pasted(to_conllu([TEA]))
    edited = edit.with_head(original, 2, 1)
    assert edit.to_link(edited, original) == edit.to_link(edit.with_head(TEA, 2, 1))
    assert edit.from_link(edit.to_link(edited, original), original) == edited
    with pytest.raises(CpmiError, match="damaged"):
        edit.from_link(edit.to_link(edited)[:-22] + '"]')


def test_pasting_takes_one_sentence_and_a_link_carries_it():
    pasted = edit.pasted(to_conllu([TEA]))
    assert edit.from_link(edit.to_link(pasted)) == pasted
    assert replace(pasted, sent_id="", comments=(), rows=()) == replace(TEA, origin=Origin.EDITED)
    with pytest.raises(CpmiError, match="2 sentences"):
        edit.pasted(to_conllu([TEA, TEA]))


CELLS = st.none() | st.integers(-2, 3) | st.text(max_size=2) | st.floats() | st.lists(st.none())


@given(st.integers(0, 6), st.lists(CELLS, min_size=5, max_size=5) | CELLS)
def test_a_damaged_link_is_refused_or_usable(column, value):
    import json

    columns = json.loads(edit.to_link(TEA))
    columns[column] = value
    try:
        opened = edit.from_link(json.dumps(columns))
    except CpmiError as error:
        assert "\n" not in str(error)
    else:
        assert len(opened.edges) < len(opened) and to_conllu([opened])


def scores(words, values, model="distilbert"):
    return Scores(Request(resolve_model(model), sentence(words)), ScoreTable(np.float32(values)))


VALUES = [[-1, -4, -1], [-3, -2, -2.5], [-9, -5, -5]]


def test_why_reads_both_directions_from_the_table():
    forward, backward = explain(scores("a b c", VALUES), (0, 1))
    assert (forward.score, backward.score) == (3, 1)
    assert [reading.log_probability for reading in forward.readings] == [-1, -4]
    assert [role for _, role in backward.readings[1].words] == [Role.HIDDEN, Role.TARGET, Role.SEEN]


def test_a_left_to_right_model_has_one_direction_mirrored_and_prob_is_a_difference():
    causal = scores("a b c", VALUES, "gpt2")
    [only] = explain(causal, (0, 1))
    assert (only.target, len(only.readings[0].words)) == (1, 2)
    assert causal.matrix.tolist() == [[0, 1, 4], [1, 0, 0], [4, 0, 0]]
    assert causal.edges(Decoding(symmetrize="upper")) == causal.edges() == {(0, 1), (0, 2)}
    assert scores("a b c", VALUES, "distilbert:prob").matrix[0, 1] == pytest.approx(np.exp(-1) - np.exp(-4))


def test_a_minimal_pair_by_hand():
    first, second = scores("a b c", VALUES), scores("a x c", [[-1, -4, -1], [-3, -2, -9], [-5, -5, -5]])
    changes = pair_changes(first, second, Decoding())
    assert (changes.words, changes.lost, changes.gained) == ([("b", "x")], {(0, 2)}, {(1, 2)})
    assert changes.shifts[0] == ((1, 2), 0.5, 7)
    assert shared_arcs([first, second], Decoding()) == [("DistilBERT", "DistilBERT", 1, 2)]
