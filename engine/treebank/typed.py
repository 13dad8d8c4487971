"""Sentences that a user types."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from typing import Any

from engine.errors import CpmiError
from engine.treebank.blocks import MAX_WORDS_READ
from engine.treebank.sentence import BLANK, Origin, Sentence
from engine.treebank.spacing import spacing_in_text, usual_spacing
from engine.treebank.tags import PENN_CLOSERS, PENN_OPENERS, looks_like_punctuation

_LANGUAGES = (
    "ar Arabic,eu Basque,bn Bengali,bg Bulgarian,ca Catalan,zh Chinese,hr Croatian,cs Czech,da Danish,"
    "nl Dutch,en English,et Estonian,fi Finnish,fr French,de German,el Greek,he Hebrew,hi Hindi,"
    "hu Hungarian,is Icelandic,id Indonesian,ga Irish,it Italian,ja Japanese,ko Korean,la Latin,"
    "lv Latvian,lt Lithuanian,nb Norwegian,fa Persian,pl Polish,pt Portuguese,ro Romanian,ru Russian,"
    "sr Serbian,sk Slovak,sl Slovenian,es Spanish,sv Swedish,ta Tamil,th Thai,tr Turkish,uk Ukrainian,ur Urdu"
)
# spaCy leaves these languages to other packages.
_SPLITTER_MODULES = {
    "zh": ("jieba",),
    "ja": ("sudachipy", "sudachidict_core"),
    "ko": ("natto",),
    "th": ("pythainlp",),
}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_UP_TO_WIDE_STOP = re.compile(".+?(?:[。！？]+[」』”’）]*|$)")  # no space follows, so spaCy would miss it
# spaCy leaves the last full stop on some words, in Arabic often. Abbreviations like U.S. keep theirs.
_STUCK_FULL_STOP = re.compile(r'([^.]*[^."”»)])(["”»)]*\.)')
_LONGEST_RUN = 500  # spaCy's time is quadratic in a run without spaces
_lock = threading.Lock()


def languages() -> dict[str, str]:
    """Language names by code, in the order of the names."""
    return {pair[:2]: pair[3:] for pair in _LANGUAGES.split(",")}


def has_splitter(language: str) -> bool:
    """Whether words are found without help. If not, the user puts spaces between them."""
    return language in languages() and all(map(find_spec, _SPLITTER_MODULES.get(language, ())))


def from_text(text: str, language: str = "en") -> Sentence:
    text = " ".join(_clean(text).split())
    _require_words(text.count(" ") + 1 if text else 0)
    with _lock:
        pipeline, splits_words = _pipeline(language)
        if not splits_words and " " not in text and any(map(str.isalpha, text)):
            raise CpmiError(
                f"No {languages()[language]} word splitter is installed. Put spaces between the words."
            )
        words = [token.text for token in _tokens(pipeline, text) if not token.is_space]
    if not splits_words:
        words = [piece for word in words for piece in _split_off_punctuation(word)]
    if stuck := _STUCK_FULL_STOP.fullmatch(words[-1]):
        words[-1:] = [stuck[1], *stuck[2]]
    return _sentence(words, spacing_in_text(words, text) or usual_spacing(words))


def from_words(words: Sequence[str]) -> Sentence:
    kept = [cleaned for word in words if (cleaned := " ".join(_clean(word).split()))]
    _require_words(len(kept))
    return _sentence(kept, usual_spacing(kept))


def split_sentences(text: str, language: str = "en") -> list[str]:
    """Sentences end at their final punctuation, and at a blank line."""
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\s*\n", _clean(text)))
    sentences: list[str] = []
    with _lock:
        pipeline, _ = _pipeline(language)
        for paragraph in filter(None, paragraphs):
            for part in _UP_TO_WIDE_STOP.findall(paragraph):
                document = pipeline.get_pipe("sentencizer")(_tokens(pipeline, part))
                sentences += filter(None, (span.text.strip() for span in document.sents))
    return sentences


def _clean(text: str) -> str:
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub(" ", text.replace("\ufeff", "")))


def _require_words(count: int) -> None:
    if not count:
        raise CpmiError("The text is empty. Type a sentence.")
    if count > MAX_WORDS_READ:
        raise CpmiError(f"The sentence is longer than the limit of {MAX_WORDS_READ:,} words.")


def _sentence(words: list[str], spaces: tuple[bool, ...]) -> Sentence:
    _require_words(len(words))
    blank = (BLANK,) * len(words)
    return Sentence(
        words=tuple(words),
        space_after=spaces,
        punctuation=tuple(map(looks_like_punctuation, words)),
        upos=blank,
        xpos=blank,
        heads=(None,) * len(words),
        labels=blank,
        origin=Origin.PREDICTED,
    )


def _tokens(pipeline: Any, text: str) -> Any:
    if max(map(len, text.split()), default=0) > _LONGEST_RUN:
        raise CpmiError(f"The text runs for more than {_LONGEST_RUN} characters without a space.")
    return pipeline.tokenizer(text)


def _split_off_punctuation(word: str) -> list[str]:
    """Scripts without spaces set their own marks between words, where spaCy leaves them."""

    def is_wide_mark(character: str) -> bool:
        return unicodedata.east_asian_width(character) in "WF" and looks_like_punctuation(character)

    runs = groupby(word, is_wide_mark)
    return [piece for marks, run in runs for piece in (list(run) if marks else ["".join(run)])]


@cache
def _pipeline(language: str) -> tuple[Any, bool]:
    """spaCy's blank pipeline, and whether it knows the language's words. Call it under the lock."""
    if language not in languages():
        raise CpmiError(f"Unknown language {language!r}. Choose from {', '.join(sorted(languages()))}.")
    import spacy

    splits_words = has_splitter(language)
    config = {"nlp": {"tokenizer": {"segmenter": "jieba"}}} if language == "zh" else {}
    try:
        pipeline = spacy.blank(language, config=config) if splits_words else spacy.blank("xx")
    except (ImportError, OSError):  # a splitter may be installed without its dictionary
        pipeline, splits_words = spacy.blank("xx"), False
    if hasattr(pipeline.tokenizer, "add_special_case"):
        for mark in PENN_OPENERS | PENN_CLOSERS:
            pipeline.tokenizer.add_special_case(mark, [{"ORTH": mark}])
    pipeline.add_pipe("sentencizer")
    return pipeline, splits_words
