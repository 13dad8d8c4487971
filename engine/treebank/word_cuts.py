"""Where typed text is cut into words: a library proposes the cuts, and a few rules bring them nearer UD's."""

import threading
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import regex

from engine.errors import CpmiError
from engine.treebank.normalize import GROUP_SPACE
from engine.treebank.segmenters import SEGMENTERS
from engine.treebank.tags import PENN_CLOSERS, PENN_OPENERS

LONGEST_RUN = 500  # spaCy's time is quadratic in a run without spaces

_SPACES_IN_NUMBERS = "bg cs de es et fi fr hu lt lv nb pl pt ru sk sv uk"
_KEEPS_COMPOUNDS = frozenset({"fr", "id", "ru"})  # spaCy cuts them at the hyphen, and UD does not
# spaCy reads these as I'd, we'd and the like, typed without the apostrophe.
_NO_CONTRACTIONS = frozenset({"id", "wed", "whys", "hows", "whens"})

_RUN = regex.compile(r"\S+")
_CHARACTER = regex.compile(r"\X")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|.\ufe0f")
_MARKS = regex.compile(r"([\p{P}\p{Sc}])\1*")
_FOREIGN = regex.compile(r"\d+(?:[.,:]\d+)+|(?:\p{Latin}\.){2,}|\p{Latin}+(?:['-]\p{Latin}+)*")
_GROUPED = r"(?<![\d.,])\d{1,3}(?:%s\d{3})+(?!\d)"
_MARKED_NUMBER = regex.compile(_GROUPED % GROUP_SPACE)
_SPACED_NUMBER = regex.compile(_GROUPED % f"[ {GROUP_SPACE}]")
_CLITIC = r"-(?:t-)?(?:je|tu|ils?|elles?|on|[nv]ous|ce|[mt]oi|lui|leur|les?|la|y|en|ci|là)(?!\p{L})"
_CLITICS = regex.compile(rf"(?<=\p{{L}})(?<!-t)(?:{_CLITIC})+(?!-)", regex.IGNORECASE)
_ONE_CLITIC = regex.compile(_CLITIC, regex.IGNORECASE)
_COMPOUND = regex.compile(r"\p{L}+(?:-\p{L}+)+")
_NOT_CLITICS = regex.compile(r"rendez-vous|(?:cel(?:ui|les?)|ceux)-(?:ci|là)", regex.IGNORECASE)
# spaCy leaves the last full stop on some words, in Arabic often. Abbreviations like U.S. keep theirs.
_STUCK_FULL_STOP = regex.compile(r'([^.]*[^."»)])(["»)]*\.)')
_lock = threading.Lock()  # none of the libraries is made for threads


def word_spans(text: str, language: str) -> list[tuple[int, int]]:
    """Each word's start and end in normalised text that has single spaces."""
    cuts = {edge for run in _runs(text) for edge in run.span()}
    with _lock:
        if language in SEGMENTERS:
            _add_segments(cuts, text, language)
        else:
            cuts.update(token.idx for token in _pipeline(language).tokenizer(text.replace(GROUP_SPACE, " ")))
    if language in _KEEPS_COMPOUNDS:
        _keep_compounds(cuts, text, language)
    for number in (_SPACED_NUMBER if language in _SPACES_IN_NUMBERS.split() else _MARKED_NUMBER).finditer(
        text
    ):
        _keep_whole(cuts, number)
    for character in _CHARACTER.finditer(text) if not text.isascii() else ():
        if not character[0][0].isspace() and not character[0][-1].isspace():
            _keep_whole(cuts, character)
            cuts.update(character.span() if _EMOJI.match(character[0]) else ())
    last = max(cuts - {len(text)})
    if stuck := _STUCK_FULL_STOP.fullmatch(text, last):
        cuts.update(range(stuck.start(2), len(text)))
    return [(start, end) for start, end in pairwise(sorted(cuts)) if not text[start:end].isspace()]


def sentences_in(text: str, language: str) -> list[str]:
    _runs(text)
    with _lock:
        pipeline = _pipeline("xx" if language in SEGMENTERS else language)
        return [
            span.text.strip() for span in pipeline.get_pipe("sentencizer")(pipeline.tokenizer(text)).sents
        ]


def _runs(text: str) -> list[regex.Match[str]]:
    runs = list(_RUN.finditer(text))
    if any(len(run[0]) > LONGEST_RUN for run in runs):
        raise CpmiError(f"The text runs for more than {LONGEST_RUN} characters without a space.")
    return runs


def _keep_whole(cuts: set[int], match: regex.Match[str]) -> None:
    cuts.difference_update(range(match.start() + 1, match.end()))


def _add_segments(cuts: set[int], text: str, language: str) -> None:
    for run in _RUN.finditer(text):
        cuts.update(accumulate(map(len, SEGMENTERS[language]()(run[0])), initial=run.start()))
    for marks in _MARKS.finditer(text):
        _keep_whole(cuts, marks)
        cuts.update(marks.span())
    for foreign in _FOREIGN.finditer(text):
        _keep_whole(cuts, foreign)


def _keep_compounds(cuts: set[int], text: str, language: str) -> None:
    """French `grands-pères` is one word, and `dit-il` is `dit` and `-il`."""
    for compound in _COMPOUND.finditer(text):
        _keep_whole(cuts, compound)
        may_have_clitics = language == "fr" and not _NOT_CLITICS.fullmatch(compound[0])
        if may_have_clitics and (clitics := _CLITICS.search(text, *compound.span())):
            cuts.update(clitic.start() for clitic in _ONE_CLITIC.finditer(text, *clitics.span()))


@cache
def _pipeline(language: str) -> Any:
    """spaCy's blank pipeline. Call it under the lock."""
    import spacy

    pipeline = spacy.blank(language)
    if language == "en":
        pipeline.tokenizer.rules = _english_rules(pipeline.tokenizer.rules)
    for mark in PENN_OPENERS | PENN_CLOSERS:
        pipeline.tokenizer.add_special_case(mark, [{"ORTH": mark}])
    pipeline.add_pipe("sentencizer")
    return pipeline


def _english_rules(rules: dict[str, list[dict[int, str]]]) -> dict[str, list[dict[int, str]]]:
    """spaCy's exceptions, without the false contractions, and with the true ones in capitals too."""
    from spacy import attrs

    kept = {
        text: parts
        for text, parts in rules.items()
        if text.lower() not in _NO_CONTRACTIONS and "’" not in text
    }
    capitals = {
        text.upper(): [{attrs.ORTH: part[attrs.ORTH].upper()} for part in parts]
        for text, parts in kept.items()
        if len(parts) > 1 and ("'" in text or text == "cannot")
    }
    return capitals | kept
