"""One spelling for text that looks the same: what pasting adds is removed, and what it varies is fixed."""

import unicodedata
from dataclasses import replace
from functools import lru_cache

import regex

from engine.treebank.sentence import Sentence, Treebank

GROUP_SPACE = "\u202f"  # the one space that survives, between the digits of a number

_SAME_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛´ʼ＇", "'") | dict.fromkeys("“”„‟", '"') | dict.fromkeys("\u2010\u2011", "-")
)
_PRESENTATION_FORMS = regex.compile("[\ufb00-\ufb06\ufb50-\ufdef\ufe80-\ufefc]+")  # as a PDF's text has them
# Joiners spell words in Persian and in India's scripts, and they and the selectors spell emoji.
_MEANT = r"""
    (?<= [[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Thai}\p{Inherited}]] )
    [\u200c\u200d] (?= \p{L} )
  | (?<= \p{Extended_Pictographic} [\ufe0f\p{Emoji_Modifier}]? ) \u200d (?= \p{Extended_Pictographic} )
  | (?<= \p{Extended_Pictographic} ) \ufe0f | \ufe0f (?= \u20e3 )
  | (?<= 🏴 ) [\U000e0020-\U000e007e]+ \U000e007f
"""
_INVISIBLE = regex.compile(rf"({_MEANT}) | \p{{Default_Ignorable_Code_Point}}", regex.VERBOSE | regex.V1)
_NOTE = r"\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|(?:note|nb|n|Anm\.|注) ?\d{1,3}|[a-z]+ needed|who\?|when\?)\]"
_REPLACEMENTS = tuple(
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\p{Surrogate}", "\ufffd"),
        (r"(?<=\p{L})[`′](?=\p{L})", "'"),
        # After a letter, [s] is more likely an editor's than a note's.
        (rf"(?:(?<=[^\s\[(])|(?<=[.!?。]) ){_NOTE}(?![\d\]])|(?<=[.,;:!?。])\[[a-z]\](?!\p{{L}})", ""),
        (r"(?<=\d)[\xa0\u2007\u2009](?=\d{3}(?!\d))", GROUP_SPACE),
        (r"(?<!\d)\u202f|\u202f(?!\d{3}(?!\d))|(?![\n \u202f])[\s\p{Control}]", " "),
    )
)
_HEBREW_JOINS = regex.compile(r"^_(?=\p{Hebrew})|(?<=\p{Hebrew})_$")


def normalize_text(text: str) -> str:
    """Line ends stay, since a blank line ends a sentence.

    >>> normalize_text("It can’t fall in spring.[3]")
    "It can't fall in spring."
    """
    before = None
    while text != before:  # one removal can bring together what another rule looks for
        before = text
        text = _INVISIBLE.sub(lambda match: match[1] or "", text)
        text = _PRESENTATION_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = unicodedata.normalize("NFC", text).translate(_SAME_MARKS)
        for pattern, replacement in _REPLACEMENTS:
            text = pattern.sub(replacement, text)
    return text


def one_line(text: str) -> str:
    """Normalised, with single plain spaces."""
    is_plain = text.isascii() and text.isprintable() and "[" not in text and "`" not in text
    return " ".join((text if is_plain else normalize_text(text)).split())


def normalize_word(word: str) -> str:
    """A treebank's word. One that would vanish stays, because the tree needs it."""
    return _HEBREW_JOINS.sub("", one_line(word)) or word


def normalize_sentence(sentence: Sentence) -> Sentence:
    words = tuple(map(normalize_word, sentence.words))
    return sentence if words == sentence.words else replace(sentence, words=words)


@lru_cache(maxsize=24)
def normalize_treebank(treebank: Treebank) -> Treebank:
    """The same words and trees, spelled as typed text is. It is remembered, as caches go by identity."""
    return replace(treebank, sentences=tuple(map(normalize_sentence, treebank.sentences)), normalized=True)
