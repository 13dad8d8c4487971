"""Where the spaces go between words, when no SpaceAfter says so."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex

from engine.treebank.tags import PENN_CLOSERS, PENN_OPENERS

_CLINGS_LEFT = re.compile(r"[.,;:!?…%،؛؟।。，、；：！？]+|n['’]t|['’](s|m|d|re|ve|ll)", re.IGNORECASE)
_CLINGS_RIGHT = frozenset({"¿", "¡", "$", "£", "#"})
# Each opening quotation mark and the marks that may close it; languages differ.
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "„": "“”", "‚": "‘’", "«": "»", "»": "«»", "`": "'"}
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fb\u30fc\uff01-\uff65]")
_THAI = regex.compile(r"\p{Thai}")

# Two neighbouring words, with a tab between them, that a language writes together or apart.
_ELISION = r"(?!po.\t)\w+['’]\t\w.*"
_TOGETHER = {
    "ar": r"[وفبلكس]\p{M}?\t\w.*|.*\w\t(ه|ها|هم|هما|هن|كم|نا|ني|ي)\p{M}?",
    "ca": rf"{_ELISION}|.*\w\t[-'’]\p{{L}}+",
    "en": r"(gon|wan)\tna|got\tta|.*\t—|—\t.*",
    "fr": rf"{_ELISION}|.*\w\t-[\p{{L}}-]+",
    "id": r".*\w\t(nya|lah|kah)",
    "it": _ELISION,
    "ko": r".*\t([은는이가을를의에로와과도만]|으로|에서|에게|에는|부터|까지|이다)|.*\d\t\p{Hangul}+|.*\t\(",
    "tr": r"%\t\d.*",
}
_APART = dict.fromkeys(("de", "fi", "nb", "sv"), r".*\t%") | {"fr": r".*\t[%;:!?»]|«\t.*"}
_SAME_QUOTES = {"fi", "sv"}  # they open with ” too
_WHOLE_COMPOUNDS = {"es", "fi", "fr", "is", "nl"}  # they are seldom cut, so a hyphen on its own is a dash
_COMPOUND = re.compile(r".*[\w.%]\t[-/]\t[\w$£€].*")
_RANGE = re.compile(r".*\d\t[-–/]\t\d.*")


def spacing_of(words: Sequence[str], language: str) -> tuple[bool, ...]:
    """Whether a space follows each word of a list, as `language` is written.

    >>> spacing_of(["a", "third", "-", "party", "app"], "en")
    (True, False, False, True, True)
    """
    straight = ['"' if word == "”" and language in _SAME_QUOTES else word for word in words]
    spaces = list(usual_spacing(straight))
    for place, pair in enumerate(map("\t".join, pairwise(words))):
        for patterns, space in ((_TOGETHER, False), (_APART, True)):
            if language in patterns and regex.fullmatch(patterns[language], pair, regex.IGNORECASE):
                spaces[place] = space
    for place in range(len(words) - 2):
        three = "\t".join(words[place : place + 3])
        is_dash = language in _WHOLE_COMPOUNDS and words[place + 1] == "-"
        if _RANGE.fullmatch(three) or (_COMPOUND.fullmatch(three) and not is_dash):
            spaces[place : place + 2] = False, False
    return tuple(spaces)


def usual_spacing(words: Sequence[str]) -> tuple[bool, ...]:
    """By the usual rules for punctuation and English clitics. The cache keys of files rest on these."""
    spaces = [True] * len(words)
    awaited: list[str] = []
    for place, word in enumerate(words):
        kind = unicodedata.category(word) if len(word) == 1 else ""
        if kind and awaited and word in awaited[-1]:
            awaited.pop()
            closes = True
        elif word in _QUOTES and (word != "'" or "'" in words[place + 1 :]):
            awaited.append(_QUOTES[word])
            spaces[place] = closes = False
        else:
            closes = kind in ("Pe", "Pf") or word == "'" or word in PENN_CLOSERS
            spaces[place] = not (kind == "Ps" or word in PENN_OPENERS or word in _CLINGS_RIGHT)
        if place and (closes or _CLINGS_LEFT.fullmatch(word)):
            spaces[place - 1] = False
    return (*spaces[:-1], True) if words else ()


def spacing_in_text(words: Sequence[str], text: str) -> tuple[bool, ...] | None:
    """Whether a space follows each word in `text`; None if the words do not spell it."""
    spaces = []
    rest = text.strip()
    for word in words:
        if not rest.startswith(word):
            return None
        after = rest[len(word) :]
        rest = after.lstrip()
        spaces.append(len(rest) < len(after) or not rest)
    return None if rest else tuple(spaces)


def without_word_marks(words: Sequence[str], spaces: Sequence[bool]) -> tuple[bool, ...]:
    """Drop the spaces that only mark words, in scripts that are written without them.

    Thai does set spaces between phrases, so there they mark words only if most words have one.
    """
    unspaced = sum(bool(_WIDE.search(word) or _THAI.search(word)) for word in words)
    if 2 * unspaced < sum(any(map(str.isalpha, word)) for word in words):  # only quoted in another language
        return tuple(spaces)
    gaps = [left[-1] + right[0] for left, right in pairwise(words)]
    thai = [space for gap, space in zip(gaps, spaces, strict=False) if len(_THAI.findall(gap)) == 2]
    marks_thai = 2 * sum(thai) > len(thai)
    marks = [bool(_WIDE.search(gap) or (marks_thai and _THAI.search(gap))) for gap in gaps]
    return tuple(space and not mark for space, mark in zip(spaces, [*marks, False], strict=True))
