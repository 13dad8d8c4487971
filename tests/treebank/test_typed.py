import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cpmi_explorer
from engine.errors import CpmiError
from engine.tasks.sentence.input import chosen_by
from engine.tasks.sentence.options import Options
from engine.treebank.catalogue import entries
from engine.treebank.reader import read_text
from engine.treebank.sentence import Origin
from engine.treebank.typed import from_split_text, from_text, from_words, languages, split_sentences


def test_text_is_split_with_its_spacing():
    sentence = from_text("  She didn't\tpay 5%\n & left. ")
    assert sentence.words == ("She", "did", "n't", "pay", "5", "%", "&", "left", ".")
    assert sentence.text == "She didn't pay 5% & left."
    assert sentence.scored == tuple(range(8))
    assert (sentence.origin, set(sentence.heads), set(sentence.upos)) == (Origin.PREDICTED, {None}, {"_"})


def test_the_language_chooses_the_rules():
    assert from_text("L'eau bout.", "fr").words == ("L'", "eau", "bout", ".")
    with pytest.raises(CpmiError, match="Unknown language 'xq'"):
        from_text("a b", "xq")


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ('He said , " it \'s ( not ) mine . "', 'He said, "it\'s (not) mine."'),
        ("the dogs ' bowls cost $ 4 , or 5 % ...", "the dogs' bowls cost $4, or 5%..."),
        ("¿ Qué ? „ Ja “ , « sí » “ yes ” - ' no '", "¿Qué? „Ja“, «sí» “yes” - 'no'"),
    ],
)
def test_words_are_spaced_by_the_usual_rules(words, text):
    assert from_words(words.split()).text == text


@pytest.mark.parametrize(
    ("language", "words", "text"),
    [
        (
            "en",
            "Third - party and / or 3 – 4 apps — all 5 % – gon na go",
            "Third-party and/or 3–4 apps—all 5% – gonna go",
        ),
        ("fr", "« L' eau » - oui , dit -il : 5 % ?", "« L'eau » - oui, dit-il : 5 % ?"),
        ("it", "Un po' d' acqua", "Un po' d'acqua"),
        ("de", "Die US - Wahl — 5 % !", "Die US-Wahl — 5 %!"),
        ("sv", "Han sa ja , 5 %", "Han sa ja, 5 %"),
        ("ar", "و قرأ كتاب ها", "وقرأ كتابها"),
        ("ko", "나 는 책 을 읽었다 .", "나는 책을 읽었다."),
    ],
)
def test_words_are_spaced_as_their_language_spaces_them(language, words, text):
    assert from_words(words.split(), language).text == text
    for split in (words, words.split()):
        assert (
            chosen_by(Options(text=split, language=language, words=True, normalize=False)).sentence.text
            == text
        )


def test_swedish_opens_a_quotation_with_the_closing_mark():
    assert from_words(["sa", "”", "ja", "”", "nu"], "sv").text == "sa ”ja” nu"


def test_the_language_of_a_list_need_not_be_named():
    words = ["Je", "crois", "qu'", "il", "pleut", "sur", "l'", "île", "depuis", "ce", "matin"]
    choice = chosen_by(Options(text=words))
    assert choice.sentence.text == "Je crois qu'il pleut sur l'île depuis ce matin"


def test_a_list_is_scored_as_its_text_is(tiny_model):
    model = tiny_model("gpt2")
    listed, typed = (
        cpmi_explorer.score(text, model, reference="none")
        for text in (["a", "third", "-", "party", "app"], "a third-party app")
    )
    assert listed.surprisal.tolist() == typed.surprisal.tolist()


def test_a_file_without_spacing_keeps_the_cache_keys_that_it_had():
    [sentence] = read_text("third\tJJ\t3\n-\tHYPH\t3\nparty\tNN\t0\n", "file").sentences
    assert sentence.text == "third - party"


def test_what_counts_as_punctuation():
    marks, words = "-LRB- `` '' … — ¿ 。 ?!", "% # & @ * / § $ + 🫖 [MASK] a."
    assert all(from_words(marks.split()).punctuation)
    assert not any(from_words(words.split()).punctuation)
    assert from_text("`` a -LRB- b -RRB- ''").scored == (1, 3)


def test_a_mask_is_ordinary_text():
    assert from_text("a [MASK] b").words == ("a", "[", "MASK", "]", "b")


@pytest.mark.parametrize("text", ["", " \n\t", "\x00\x1b", "\ufeff"])
def test_empty_text_is_refused(text):
    for split in (from_text, lambda text: from_words([text])):
        with pytest.raises(CpmiError, match="empty"):
            split(text)
    assert split_sentences(text) == []


def test_huge_text_is_refused():
    with pytest.raises(CpmiError, match="5,000 words"):
        from_text("word " * 5001)
    with pytest.raises(CpmiError, match="without a space"):
        from_text("(" * 100_000)


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from(" \ud800\x00'.")))
def test_any_text_gives_words_that_can_be_stored(text):
    sentence = from_text("a " + text)
    assert all(word.encode() and word == word.strip() for word in sentence.words)
    assert "".join("".join(split_sentences("a " + text)).split()) == "".join(sentence.text.split())


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "学生们买了一个苹果。", "学生们 买 了 一 个 苹果 。"),
        ("zh", "我們在圖書館花了1,200元買café。", "我們 在 圖書館 花 了 1,200 元 買 café 。"),
        ("ja", "猫が、魚を食べた。", "猫 が 、 魚 を 食べ た 。"),
        ("th", "แมวกินปลา", "แมว กิน ปลา"),
    ],
)
def test_scripts_without_spaces_are_split_and_spaces_between_their_words_change_nothing(
    language, text, words
):
    sentence = from_text(text, language)
    assert (sentence.words, sentence.text) == (tuple(words.split()), text)
    assert from_text(words, language) == from_split_text(words) == sentence


def test_spaces_that_belong_to_the_writing_stay():
    assert from_text("我买了 iPhone Pro 手机。", "zh").text == "我买了iPhone Pro手机。"
    for text, language in (("แมวกินปลา หมากินข้าว", "th"), ("The sign 猫 means cat.", "en")):
        assert from_text(text, language).text == text


def test_korean_is_split_at_spaces_and_punctuation():
    sentence = from_text('그는 "3.5배 크다"라고 말했다.', "ko")
    assert sentence.words == ("그는", '"', "3.5배", "크다", '"', "라고", "말했다", ".")
    assert sentence.text == '그는 "3.5배 크다"라고 말했다.'


def test_wide_stops_end_sentences():
    assert split_sentences("猫在睡觉。「狗呢？」不知道。", "zh") == ["猫在睡觉。", "「狗呢？」", "不知道。"]
    assert split_sentences("猫在睡觉。“狗呢？”不知道。", "zh") == ["猫在睡觉。", '"狗呢？"', "不知道。"]


def test_sentences_end_at_punctuation_and_blank_lines():
    text = "A title\r\n\r\nDr. Ng left\nearly. Why? Nobody knows"
    assert split_sentences(text) == ["A title", "Dr. Ng left early.", "Why?", "Nobody knows"]


def test_threads_share_the_tokenizer():
    texts = [f"Thread {number} doesn't wait." for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert [each.text for each in pool.map(from_text, texts)] == texts


def test_every_catalogue_language_is_offered_without_importing_spacy():
    assert {(entry.code, entry.language) for entry in entries() if "PUD" in entry.name} <= languages().items()
    script = (
        "import sys; from engine.treebank import detect, load, typed; load.list_treebanks();"
        "typed.from_words(['a']); print(sorted({'spacy', 'numpy', 'httpx2', 'rjieba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_last_full_stop_is_a_word_of_its_own():
    assert from_text("ولد عام 2004.", "ar").words[-2:] == ("2004", ".")
    assert from_text("Take plan B.").words[-2:] == ("B", ".")
    assert from_text("She left the U.S.").words[-1] == "U.S."
