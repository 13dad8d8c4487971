from dataclasses import replace

import conllu
import pytest

from engine.treebank.reader import read_text, read_treebank
from engine.treebank.sentence import ROOT, Origin
from engine.treebank.typed import from_words
from engine.treebank.writer import to_conllu
from tests.support import INPUTS

WELL_FORMED = [
    "conllu_plus.conllu",
    "conllx_ptb.conll",
    "empty_nodes.conllu",
    "form_double_quote.conllu",
    "forms_with_spaces.conllu",
    "heads_missing.conllu",
    "invisible_words.conllu",
    "multiword_tokens.conllu",
]


def sentences(name):
    return read_treebank(INPUTS / name).sentences


@pytest.mark.parametrize("name", WELL_FORMED)
def test_an_unchanged_file_comes_back_byte_for_byte(name):
    assert to_conllu(sentences(name)).encode() == (INPUTS / name).read_bytes()


@pytest.mark.parametrize("name", WELL_FORMED)
def test_a_new_tree_changes_only_head_and_deprel(name):
    chains = [
        replace(s, heads=tuple(range(ROOT, len(s) - 1)), labels=("x",) * len(s)) for s in sentences(name)
    ]
    for before, after in zip(sentences(name), read_text(to_conllu(chains), name).sentences, strict=True):
        assert after.comments == before.comments
        assert after.rows == tuple(
            (*row[:6], str(int(row[0]) - 1), "x", *row[8:]) if row[0].isdigit() else row
            for row in before.rows
        )


def test_changed_tags_and_origin_are_written():
    kettle = sentences("crlf.conllu")[0]
    edited = replace(kettle, upos=("X", *kettle.upos[1:]), origin=Origin.EDITED)
    assert read_text(to_conllu([edited]), "out").sentences[0].upos[0] == "X"
    again = replace(read_text(to_conllu([edited]), "out").sentences[0], origin=Origin.PREDICTED)
    assert to_conllu([again]).count("# annotation") == 1
    assert read_text(to_conllu([again]), "out").origin is Origin.PREDICTED


def test_a_typed_sentence_is_read_back_as_it_was():
    typed = replace(from_words(["#", "is", "n't", "_", "!"]), heads=(1, ROOT, 1, None, 1))
    written = to_conllu([typed])
    assert written.startswith("# text = #isn't _!\n# annotation = predicted\n1\t#\t")
    assert replace(read_text(written, "out").sentences[0], sent_id="", comments=(), rows=()) == typed


def test_files_with_different_columns_lose_none_when_joined():
    joined = read_text(to_conllu([sentences("crlf.conllu")[0], sentences("conllu_plus.conllu")[1]]), "out")
    assert [each.rows[3][9:] for each in joined.sentences] == [("SpaceAfter=No", "_"), ("_", "*")]


def test_a_tree_adds_its_columns_to_a_file_without_them():
    bare = read_text("# global.columns = ID FORM\n1\tGo\n", "in").sentences[0]
    written = to_conllu([replace(bare, heads=(ROOT,), labels=("root",))])
    assert written == "# global.columns = ID FORM HEAD DEPREL\n1\tGo\t0\troot\n\n"


def test_a_declaration_of_the_usual_columns_is_kept():
    text = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n"
    text += (INPUTS / "empty_nodes.conllu").read_text()
    assert to_conllu(read_text(text, "in").sentences) == text


@pytest.mark.parametrize("name", ["spreadsheet_saved.txt", "spaces_for_tabs.conllu", "conllu_plus.conllu"])
def test_the_conllu_library_reads_what_is_written(name):
    ours = sentences(name)
    theirs = [
        [(token["form"], token["head"] - 1) for token in each] for each in conllu.parse(to_conllu(ours))
    ]
    assert theirs == [list(zip(each.words, each.heads, strict=True)) for each in ours]


def test_decomposed_accents_are_composed_for_reading_and_written_back_as_they_were():
    text = (
        "# text = Cafe\u0301!\n1\tCafe\u0301\t_\tX\t_\t_\t0\troot\t_\t_\n2\t!\t_\tX\t_\t_\t1\tdep\t_\t_\n\n"
    )
    (sentence,) = read_text(text, "pasted").sentences
    assert (sentence.words, sentence.text) == (("Café", "!"), "Café!")
    assert to_conllu([sentence]) == text
