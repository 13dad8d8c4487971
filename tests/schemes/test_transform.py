from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import CpmiError
from engine.schemes.options import Options
from engine.schemes.rules import PAPER_RULES, RULES
from engine.schemes.transform import transform_sentence, transform_treebank
from engine.treebank.load import load_treebank
from engine.treebank.sentence import ROOT, Origin, Treebank
from tests.schemes.trees import is_projective, is_tree, tree
from tests.support import sentence

MAT = ("2 0 5 5 2", "nsubj root case det nmod")
LIST = "root punct conj punct cc conj punct"
LIST_OUT = "conj punct conj punct root conj punct"
WORKED = [
    ("case", 1, *MAT, "2 0 2 5 3", "nsubj root nmod det case"),
    ("det", 1, *MAT, "2 0 4 2 4", "nsubj root case nmod det"),
    ("case", 1, "4 4 4 0", "case case det root", "0 1 4 2", "root case det case"),
    ("mark", 1, "2 0 5 5 2", "nsubj root mark nsubj ccomp", "2 0 2 5 3", "nsubj root ccomp nsubj mark"),
    ("mwe", 1, "2 0 2 7 4 4 2", "dep root dep case mwe mwe nmod",
     "2 0 2 7 4 5 2", "dep root dep case mwe mwe nmod"),
    ("name", 1, "3 3 4 0", "name name nsubj root", "4 1 2 0", "nsubj name name root"),
    ("cop", 1, "5 5 5 5 0 5", "nsubj cop det amod root punct",
     "2 0 5 5 2 2", "nsubj root det amod cop punct"),
    ("cc", 1, "2 4 4 0 4 7 4", "dep cc case root cc case conj",
     "2 0 4 2 2 7 2", "dep root case conj cc case conj"),
    ("cc", 1, "0 1 1 1 1 1 1", LIST, "5 1 5 5 0 5 5", LIST_OUT),
    ("cc", 2, "0 3 1 6 6 1 1", LIST, "5 3 5 5 0 5 5", LIST_OUT),
]  # fmt: skip
CHANGED_HEADS = {
    "r1.3/UD_Latin-Perseus": [822, 292, 0, 0, 0, 769, 1379],
    "r1.3/UD_Galician-CTG": [10786, 799, 10434, 0, 0, 1860, 2990],
    "r1.3/UD_Kazakh-KTB": [18, 0, 24, 0, 17, 85, 58],
    "r1.3/UD_Chinese-GSD": [3244, 1657, 1008, 0, 0, 1134, 698],
    "r1.3/UD_Irish-IDT": [993, 455, 801, 0, 19, 230, 478],
    "r1.3/UD_Dutch-LassySmall": [961, 168, 1391, 102, 53, 505, 448],
    "r1.3/UD_English-EWT": [4133, 1591, 4704, 41, 790, 3363, 2666],
    "r2.16/UD_English-EWT": [4175, 1587, 4878, 6, 76, 3464, 2740],
}
LABELS = ["case", "mark", "det", "mwe", "flat", "cop", "aux:pass", "cc", "conj", "aux", "punct", "nsubj"]


@pytest.mark.parametrize(("rule", "version", "heads", "labels", "heads_out", "labels_out"), WORKED)
def test_worked_cases(rule, version, heads, labels, heads_out, labels_out):
    assert rewritten(tree(heads, labels), [rule], Options(version)) == tree(heads_out, labels_out)


@pytest.mark.parametrize("name", CHANGED_HEADS)
def test_changed_heads_in_real_test_files(shared, name):
    treebank = load_treebank(str(shared / "treebanks" / name))
    results = [transform_treebank(treebank, [rule]) for rule in PAPER_RULES]
    assert [result.changed_heads for result in results] == CHANGED_HEADS[name]
    for result in results:
        assert result.ud_version == int(name[1])
        assert not any("not UD" in warning for warning in result.warnings)
        for old, new in zip(treebank.sentences, result.treebank.sentences, strict=True):
            if new is not old:
                assert is_tree(new.heads) and new.heads.count(ROOT) == old.heads.count(ROOT)
                assert is_projective(new.heads) or not is_projective(old.heads)


@st.composite
def trees(draw, projective):
    size = draw(st.integers(1, 10))
    heads = [ROOT] * size

    def grow(start, stop, head):
        while start < stop:
            end = stop if head == ROOT else draw(st.integers(start + 1, stop))
            word = draw(st.integers(start, end - 1))
            heads[word] = head
            grow(start, word, word)
            grow(word + 1, end, word)
            start = end

    if projective:
        grow(0, size, ROOT)
    else:
        order = draw(st.permutations(range(size)))
        for placed, word in enumerate(order):
            heads[word] = draw(st.sampled_from([ROOT, *order[:placed]]))
    # Few labels in one tree, so that triggers nest and share heads.
    few = draw(st.lists(st.sampled_from(LABELS), min_size=1, max_size=4))
    labels = " ".join(draw(st.sampled_from(few)) for _ in heads)
    return tree(" ".join(str(head + 1) for head in heads), labels, "VERB " * size)


OPTIONS = st.builds(Options, st.sampled_from([1, 2]), st.booleans())


@settings(max_examples=300)
@given(trees(projective=False), st.permutations(list(RULES)), OPTIONS)
def test_a_tree_stays_a_tree_over_the_same_words(before, order, options):
    afters = [rewritten(before, rules, options) for rules in [order, *([rule] for rule in order)]]
    for after in afters:
        assert is_tree(after.heads)
        assert after.heads.count(ROOT) == before.heads.count(ROOT)
        assert replace(after, heads=before.heads, labels=before.labels) == before


@settings(max_examples=500)
@given(trees(projective=True), OPTIONS)
def test_the_seven_rules_keep_a_tree_projective(before, options):
    for rule in PAPER_RULES:
        assert is_projective(transform_sentence(before, [rule], options).heads), rule


def test_rules_apply_in_the_order_given():
    before = tree("2 0 2", "det root case")
    assert rewritten(before, ["case", "det"]) == tree("3 1 0", "case det root")
    assert rewritten(before, ["det", "case"]) == tree("0 3 1", "root case det")


def test_subtypes_count_but_plain_aux_is_no_copula():
    assert rewritten(tree("2 0", "det:predet root"), ["det"]) == tree("0 1", "root det:predet")
    assert rewritten(tree("2 0", "aux:pass root"), ["cop"]) == tree("0 1", "root aux:pass")
    assert rewritten(tree("2 0", "aux root"), ["cop"]) == tree("2 0", "aux root")


def test_a_nouns_dependents_stay_with_the_predicate():
    before = tree("2 0 2", "cop root obl")
    assert transform_sentence(before, ["cop"]).heads == (ROOT, 0, 1)


def test_verb_groups():
    tags = "PRON AUX PART AUX VERB ADV"  # She will not have left yet
    before = tree("5 5 5 5 0 5", "nsubj aux neg aux root advmod", tags)
    after = rewritten(before, ["aux"])
    assert after == tree("2 0 4 2 4 5", "nsubj root neg aux aux advmod", tags)


def test_auxiliaries_on_both_sides_chain_by_falling_distance():
    tags = "AUX VERB ADV AUX PUNCT"
    before = tree("2 0 2 2 2", "aux root advmod aux punct", tags)
    after = rewritten(before, ["aux"])
    assert after == tree("4 1 1 0 4", "aux aux advmod root punct", tags)


@pytest.mark.parametrize("passive", ["auxpass", "aux:pass"])
def test_passive_auxiliaries_join_the_group_on_request(passive):
    before = tree("3 3 0", f"aux {passive} root", "AUX AUX VERB")  # have been done
    assert transform_sentence(before, ["aux"]).heads == (ROOT, 0, 0)
    assert transform_sentence(before, ["aux"], Options(passive=True)).heads == (ROOT, 0, 1)


@pytest.mark.parametrize("tags", ["PART VERB", "AUX ADJ"])
def test_a_verb_group_needs_verbal_tags(tags):
    before = tree("2 0", "aux root", tags)
    assert transform_sentence(before, ["aux"]) is before


def test_the_ud_version_comes_from_the_whole_treebank_unless_chosen():
    coordination = tree("0 3 1", "root cc conj")
    treebank = Treebank("old", (coordination, tree("0 1", "root dobj")))
    assert transform_treebank(treebank, ["cc"]).treebank.sentences[0].heads == (ROOT, 0, 1)
    assert transform_treebank(treebank, ["cc"], Options(2)).treebank.sentences[0].heads == (1, ROOT, 1)
    with pytest.raises(CpmiError, match="1 or 2"):
        Options(3)


def test_an_unknown_rule_lists_the_known_ones():
    with pytest.raises(CpmiError, match=r"'kase'.*case, mark, det, mwe, name, cop, cc, aux"):
        transform_treebank(Treebank("empty", ()), ["kase"])


def test_sentences_without_heads_pass_through_and_are_counted(caplog):
    bare = sentence("on it", labels="case root")
    treebank = Treebank("mixed", (bare, tree(*MAT)), Origin.MODEL_LABELLED, "en")
    result = transform_treebank(treebank, ["case"])
    assert result.treebank.sentences[0] is bare
    assert (result.without_heads, result.changed_heads, result.changed_sentences) == (1, 2, 1)
    assert (result.treebank.origin, result.treebank.language) == (Origin.MODEL_LABELLED, "en")
    assert list(result.warnings) == caplog.messages and "1 of 2" in caplog.text


def test_unattached_punctuation_stays_unattached():
    before = replace(sentence("on it .", labels="case root _"), heads=(1, ROOT, None))
    assert transform_sentence(before, ["case"]).heads == (ROOT, 0, None)


@pytest.mark.parametrize(
    ("labels", "warning"),
    [
        ("root prep pobj", "not UD (prep, pobj)"),
        ("root udep comp:obj", "(udep, comp)"),
        ("_ _ _", "no label"),
    ],
)
def test_other_labels_get_a_warning(labels, warning):
    first, second = transform_treebank(Treebank("other", (tree("0 1 2", labels),)), ["case"]).warnings
    assert warning in first
    assert second == "The rule case changes nothing in other."


def test_a_tree_names_the_rules_that_changed_it():
    assert transform_sentence(tree("3 3 0", "case det root"), ["det", "cop", "case"]).scheme == (
        "det",
        "case",
    )


def rewritten(*arguments):
    """The tree alone, without the marks of having been rewritten."""
    after = transform_sentence(*arguments)
    assert (after.origin is Origin.REWRITTEN) == bool(after.scheme)
    return replace(after.with_scheme(()), origin=Origin.GOLD)
