"""Finding a word or a phrase in sentences."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from engine.treebank.sentence import Sentence

_JOINT = "\0"  # between two words that no space parts


def have_phrase(sentences: Iterable[Sentence], phrase: str) -> list[bool]:
    """Whole words in a row, in any case. "don't" and "do n't" find the same, and so do "du" and "de le"."""
    pieces = _folded(phrase).split()
    inside = f"[ {_JOINT}]".join(f"{_JOINT}?".join(map(re.escape, piece)) for piece in pieces)
    in_words = re.compile(f"(?<![^ {_JOINT}]){inside}[ {_JOINT}]")
    in_text = re.compile(rf"(?<!\w){re.escape(' '.join(pieces))}(?!\w)")
    return [bool(in_text.search(_folded(each.text)) or in_words.search(_marked(each))) for each in sentences]


def _marked(sentence: Sentence) -> str:
    pairs = zip(sentence.words, sentence.space_after, strict=True)
    return _folded("".join(word + (" " if space else _JOINT) for word, space in pairs))


def _folded(text: str) -> str:
    return normalize("NFC", text).casefold().replace("’", "'")
