"""What the commands do about words that a model cannot read."""

import json

from engine.treebank.writer import to_conllu
from tests.support import INPUTS, sentence

WITHHELD = INPUTS / "other-tools" / "words_withheld.conllu"


def test_withheld_words_are_refused_by_models_and_by_nothing_else(cpmi, tmp_path):
    for model in ("distilbert", "word2vec", "reference"):
        assert "every word is _" in cpmi("eval", WITHHELD, "--model", model).refusal()
    assert "every word is _" in cpmi("parse", "_ _ _", "--words").refusal()
    assert "every word is _" in cpmi("train", "lstm", WITHHELD, "-o", tmp_path / "a.safetensors").refusal()
    assert json.loads(cpmi("eval", WITHHELD, "--model", "adjacent", "--json").out)["results"][0]["uuas"] == 1
    assert cpmi("check", WITHHELD).code == 0
    assert cpmi("transform", WITHHELD, "--rule", "det").out.count("\n1\t_\t") == 2


def test_a_treebank_with_some_words_withheld_is_scored_on_the_rest(cpmi, tmp_path):
    (tmp_path / "part.conllu").write_text(WITHHELD.read_text() + (INPUTS / "crlf.conllu").read_text())
    printed = json.loads(cpmi("eval", tmp_path / "part.conllu", "--model", "word2vec", "--json").out)
    assert printed["left_out"] == {"every word is _": 2}


def test_eval_reports_unknown_words_and_normalises_unless_told_not_to(cpmi, tmp_path):
    file = tmp_path / "hyphenated.conllu"
    file.write_text(to_conllu([sentence("we do not kn\xadow", "4 4 4 0")]), encoding="utf-8")
    plain = cpmi("eval", file, "--model", "lstm", "--json", "--no-normalize")
    assert json.loads(plain.out)["unknown_words"] == {"lstm": 0.25} and "LSTM (zeros) 25.0%" in plain.err
    mended = cpmi("eval", file, "--model", "lstm", "--json", "--scheme", file)
    assert (json.loads(mended.out)["unknown_words"], json.loads(mended.out)["normalized"]) == (
        {"lstm": 0},
        True,
    )
    assert "vocabulary" not in mended.err


def test_parse_names_the_language_and_model_that_would_suit(cpmi):
    german = cpmi("parse", "Die Katze sitzt auf der Matte.", "--model", "word2vec")
    assert "is in German" in german.err and "Use Multilingual BERT (mbert)" in german.err
    named = cpmi("parse", "Die Katze sitzt auf der Matte.", "--model", "adjacent", "--language", "en")
    assert "looks like German (de), not English" in named.err
    rare = cpmi("parse", "The wombats outgrabe gimbling borogoves.", "--model", "word2vec")
    assert "does not know most of these words. Use DistilBERT" in rare.err
    assert "Use" not in cpmi("parse", "The cat sat on the mat.", "--model", "word2vec").err


def test_a_pasted_demo_sentence_is_still_the_demos(cpmi):
    clean = "The little girl found a shell on the beach."
    assert cpmi("parse", f"\u200e{clean}[2]", "--format", "json") == cpmi("parse", clean, "--format", "json")
