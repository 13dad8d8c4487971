import pytest

from engine.models.passage import context_of, span_of
from engine.models.pool import ModelPool
from engine.models.protocol import Passage
from engine.models.resolve import resolve_model
from engine.treebank.reader import read_treebank
from engine.treebank.typed import from_words
from tests.support import INPUTS, sentence
from tests.tiny_models import KINDS

POOL = ModelPool("cpu")


def tokens(folder, words, left="", right=""):
    pretrained = POOL.scorer(resolve_model(folder)).pretrained
    spans = (span_of(from_words(text.split())) if text else span_of() for text in (words, left, right))
    return " ".join(
        pretrained.splitter.tokenizer.convert_ids_to_tokens(pretrained.frame(Passage(*spans)).ids)
    )


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("bert", "[CLS] a [SEP] a didn ' t ( a ) . a [SEP]"),
        ("roberta", "<s> a </s> a Ġdidn 't Ġ ( a ) . Ġa </s>"),
        ("xlm-roberta", "<s> ▁a </s> ▁a ▁didn ' t ▁ ( a ) . ▁a </s>"),
        ("xlnet", "▁a <sep> ▁a ▁didn ' t ▁ ( a ) . ▁a <sep> <cls>"),
        ("gpt2", "<|endoftext|> a Ġa Ġdidn 't Ġ ( a ) ."),
    ],
)
def test_spacing_brackets_negation_and_frame(kind, expected, tiny_model):
    assert tokens(tiny_model(kind), "a did n't -LRB- a -RRB- .", "a", "a") == expected


def test_the_n_stays_where_the_vocabulary_lacks_the_joined_piece(tiny_model):
    assert tokens(tiny_model(), "cat n't") == "[CLS] cat n ' t [SEP]"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("file", ["special_token_words", "invisible_words", "forms_with_spaces"])
def test_every_word_has_a_piece_and_none_is_a_special_token(kind, file, tiny_model):
    pretrained = POOL.scorer(resolve_model(tiny_model(kind))).pretrained
    tokenizer = pretrained.splitter.tokenizer
    special = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    for each in read_treebank(INPUTS / f"{file}.conllu").sentences:
        words = pretrained.splitter.split(span_of(each))
        assert all(words) and not special & {piece.token for word in words for piece in word}


def test_unknown_words_are_flagged(tiny_model):
    pretrained = POOL.scorer(resolve_model(tiny_model())).pretrained
    assert pretrained.frame(Passage(span_of(from_words(["a", "🫖", "[MASK]", "\u200b"])))).unknown == (1, 3)


@pytest.mark.parametrize(
    ("index", "size", "left", "right"),
    [
        (2, 0, "", ""),
        (2, 3, "b b", ""),
        (2, 5, "b b", "d d d d d"),
        (0, 4, "", "b b c c"),
        (3, 99, "a b b c c", ""),
    ],
)
def test_context_takes_neighbours_in_turn(index, size, left, right):
    text = [sentence(words) for words in ("a", "b b", "c c", "d d d d d d d")]
    assert [" ".join(span.words) for span in context_of(text, index, size)] == [left, right]
