import json

import conllu
import numpy as np
import pandas as pd
import pytest
import spacy
from spacy.tokens import Doc

import cpmi_explorer as cpmi
from engine.report.tables import records
from engine.treebank.load import DEMO_FILE
from tests.support import INPUTS

TEXT = "The little girl found a shell on the beach."


@pytest.fixture(scope="module")
def token_lists():
    return conllu.parse(DEMO_FILE.read_text(encoding="utf-8"))[:8]


def as_doc(tokens):
    return Doc(
        spacy.blank("en").vocab,
        [token["form"] for token in tokens],
        [not (token["misc"] or {}).get("SpaceAfter") for token in tokens],
        heads=[(token["head"] or token["id"]) - 1 for token in tokens],
        deps=[token["deprel"] if token["head"] else "ROOT" for token in tokens],
        pos=[token["upos"] for token in tokens],
    )


def test_every_kind_of_sentence_gives_the_texts_result(token_lists):
    typed, doc = cpmi.score(TEXT), as_doc(token_lists[0])
    for given in (
        list(typed.words),
        np.array(typed.words),
        pd.Series(typed.words),
        token_lists[0],
        doc,
        doc[:],
    ):
        result = cpmi.score(given)
        np.testing.assert_array_equal(result.cpmi, typed.cpmi)
        for name in ("words", "edges", "heads", "labels", "tags", "uuas"):
            assert getattr(result, name) == getattr(typed, name)
    assert typed.heads[:4] == (2, 2, 3, -1) and typed.labels[2] == "nsubj" and typed.uuas == 5 / 8


def test_a_span_has_its_own_root_and_spaces_are_no_words(token_lists):
    assert cpmi.score(as_doc(token_lists[0])[6:9], "adjacent").heads == (2, 2, -1)
    bare = cpmi.score(spacy.blank("en")("Otters  juggle\nstones ."), "adjacent")
    assert bare.words == ("Otters", "juggle", "stones", ".") and bare._sentence.text.endswith("s .")
    assert bare.heads is bare.labels is bare.tags is bare.uuas is bare.surprisal is None
    assert bare.to_frame()["linked"].tolist() == [(1,), (0, 2), (1,), ()]


def test_a_token_list_made_by_hand_needs_only_some_columns():
    tokens = conllu.TokenList([{"head": 2, "form": "Otters"}, {"form": "juggle", "head": 0}])
    assert cpmi.score(tokens, "adjacent").heads == (1, -1)


def test_surprisal_adds_up_to_the_likelihood():
    result = cpmi.score(TEXT)
    assert result.surprisal.sum() == pytest.approx(-result.pseudo_log_likelihood)
    frame = result.to_frame()
    assert frame.loc[2, ["word", "tag", "head", "label"]].tolist() == ["girl", "NOUN", 3, "nsubj"]
    np.testing.assert_array_equal(frame["surprisal"], result.surprisal)


def test_a_list_of_sentences_gives_the_files_numbers(token_lists):
    expected = records(cpmi.evaluate("demo", limit=8).table())
    assert records(cpmi.evaluate(token_lists).table()) == expected
    assert records(cpmi.evaluate(map(as_doc, token_lists)).table()) == expected


def test_sentences_without_trees_get_the_parsers(token_lists, caplog):
    evaluation = cpmi.evaluate([TEXT, [token["form"] for token in token_lists[1]]])
    assert "(predicted)" in repr(evaluation) and "not gold" in caplog.text
    assert evaluation.sentence("1").heads[3] == -1
    assert cpmi.evaluate([token_lists[0], ["No", "tree"]]).left_out == {"no heads": 1}


@pytest.mark.parametrize("name", ["multiword_tokens", "empty_nodes", "forms_with_spaces", "markup_words"])
def test_token_lists_give_what_their_file_gives(name):
    file = INPUTS / f"{name}.conllu"
    fields = dict.fromkeys(conllu.parser.DEFAULT_FIELDS, lambda line, at: line[at])
    del fields["id"]
    held = conllu.parse(file.read_text(encoding="utf-8"), field_parsers=fields)
    pd.testing.assert_frame_equal(*(cpmi.evaluate(each, "random").table("pairs") for each in (held, file)))


def test_context_is_the_command_lines(cpmi_command, tiny_model):
    flags = ("--model", tiny_model(), "--before", "We ran.", "--after", "A dog sat.", "--format", "json")
    expected = np.array(json.loads(cpmi_command("parse", "the cat sat", *flags).out)["cpmi"], float)
    for text, before in (("the cat sat", ["We", "ran", "."]), (["the", "cat", "sat"], "We ran.")):
        np.testing.assert_array_equal(
            cpmi.score(text, tiny_model(), before=before, after="A dog sat.").cpmi, expected
        )
    assert not np.allclose(cpmi.score("the cat sat", tiny_model()).cpmi, expected)


def test_a_file_is_the_reference(cpmi_command, tmp_path):
    file = tmp_path / "mine.txt"
    rows = [(1, "Otters", 2), (2, "can't", 0), (3, "juggle", 2)]
    file.write_text("".join(f"{at}\t{word}\t_\t_\t_\t_\t{head}\tdep\t_\t_\n" for at, word, head in rows))
    options = ("--model", "adjacent", "--reference", file, "--format", "json")
    result = json.loads(cpmi_command("parse", "Otters can’t juggle", *options).out)
    assert result["words"] == ["Otters", "can't", "juggle"] and result["reference"]["edges"] == [
        [0, 1],
        [1, 2],
    ]
    assert "does not have this sentence" in cpmi_command("parse", "Otters swim", *options).refusal()
    assert "other words" in cpmi_command("parse", "Otters ca n't juggle", "--words", *options).refusal()
    assert "overwrite" in cpmi_command("parse", "Otters can't juggle", *options, "-o", file).refusal()
