import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.models.resolve import resolve_model
from engine.scoring.request import Request
from engine.treebank.normalize import normalize_text, normalize_word
from engine.treebank.typed import from_split_text, from_text, split_sentences

CASES = json.loads(Path(__file__).with_name("typed-text.json").read_text(encoding="utf-8"))
AWKWARD = [*"ae1 .'’´`\n\u0301\u200b\u200c\u200d\ufe0f\u202f\xa0\ud800[]❤👩ﬁمی", "[3]", "000", "[a]"]
PASTED = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=14).map("".join)
WORDS = ["can't", "L'été", "Müller's", '"så"', "(Việt)", "DON'T", "dogs'", "한국어", "が", "12", "й", ","]


def key(text, language):
    return Request(resolve_model("mbert"), from_text(text, language)).key


@pytest.mark.parametrize("name", CASES)
def test_text_as_people_paste_it(name):
    case = CASES[name]
    sentence = from_text(case["text"], case["language"])
    if "same_as" in case:
        assert sentence == from_text(case["same_as"], case["language"])
    assert set(case.get("has_words", ())) <= set(sentence.words)
    assert case.get("at_least_words", 0) <= len(sentence) == case.get("word_count", len(sentence))


@seed(16)
@settings(max_examples=500)
@given(PASTED)
def test_normalising_twice_equals_once(text):
    for normalize in (normalize_text, normalize_word):
        assert normalize(normalize(text)) == normalize(text)


@seed(16)
@settings(deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8), st.sampled_from(["en", "de", "ja", "ko"]))
def test_a_decomposed_or_curly_sentence_has_the_same_words_and_key(words, language):
    clean = " ".join(words)
    curly = clean.replace("'", "’").replace('"så"', "“så”")
    for pasted in (curly, unicodedata.normalize("NFD", clean), f"\u202a{curly}\u200e\u202c"):
        assert from_text(pasted, language).words == from_text(clean, language).words
        assert key(pasted, language) == key(clean, language)


@pytest.mark.parametrize(
    ("pasted", "clean"),
    [
        ("hy\xadphen\u2060a\u200dted\ufe0f", "hyphenated"),
        ("the ﬁrst well\u2011known", "the first well-known"),
        ("„Ja“, it`s\xa0so", '"Ja", it\'s so'),
        ("Paris[1][22] fell,[a] it seems.[citation needed] Or not. [4]", "Paris fell, it seems. Or not."),
    ],
)
def test_what_pasting_adds_is_removed(pasted, clean):
    assert normalize_text(pasted) == clean
    assert from_split_text(pasted) == from_split_text(clean)


@pytest.mark.parametrize("text", ["می\u200cخواهم", "as [3] show[s], « oui »…", "x² ½ 5′", "❤\ufe0f\u200d🔥"])
def test_what_the_writer_meant_stays(text):
    assert normalize_text(text) == text


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "I DON'T think IT'S so", "I|DO|N'T|think|IT|'S|so"),
        ("en", "They wed, but dont say", "They|wed|,|but|do|nt|say"),
        (
            "en",
            "ok👍🏽🇩🇪🇫🇷 👩\u200d👩\u200d👧 1\ufe0f\u20e3",
            "ok|👍🏽|🇩🇪|🇫🇷|👩\u200d👩\u200d👧|1\ufe0f\u20e3",
        ),
        ("en", "On May 5 200 paid 12\xa0000", "On|May|5|200|paid|12 000"),
        ("fr", "En 1999 200 ont payé 1 200,50", "En|1999|200|ont|payé|1 200,50"),
        ("fr", "A-t-il rendez-vous ? Dis-le-moi", "A|-t-il|rendez-vous|?|Dis|-le|-moi"),
        ("fr", "l'arc-en-ciel de Saint-Denis", "l'|arc-en-ciel|de|Saint-Denis"),
    ],
)
def test_words_are_cut_as_ud_cuts_them(language, text, words):
    assert "|".join(from_text(text, language).words) == words


def test_note_marks_do_not_hold_a_paragraph_together():
    assert split_sentences("It fell in spring.[3] Nobody came.[4][5]") == [
        "It fell in spring.",
        "Nobody came.",
    ]


def test_a_treebank_word_loses_hebrew_joins_and_never_vanishes():
    words = ["_של_", "_הוא", "ה_", "_", "snake_", "\u200b", "n’t"]
    assert list(map(normalize_word, words)) == ["של", "הוא", "ה", "_", "snake_", "\u200b", "n't"]
