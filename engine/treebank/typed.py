"""Sentences that a user types."""

import re
from collections.abc import Sequence

from engine.errors import CpmiError
from engine.treebank.blocks import MAX_WORDS_READ
from engine.treebank.normalize import GROUP_SPACE, normalize_text
from engine.treebank.sentence import BLANK, Origin, Sentence
from engine.treebank.spacing import spacing_of, without_word_marks
from engine.treebank.tags import looks_like_punctuation
from engine.treebank.word_cuts import sentences_in, word_spans

_LANGUAGES = (
    "ar Arabic,eu Basque,bn Bengali,bg Bulgarian,ca Catalan,zh Chinese,hr Croatian,cs Czech,da Danish,"
    "nl Dutch,en English,et Estonian,fi Finnish,fr French,de German,el Greek,he Hebrew,hi Hindi,"
    "hu Hungarian,is Icelandic,id Indonesian,ga Irish,it Italian,ja Japanese,ko Korean,la Latin,"
    "lv Latvian,lt Lithuanian,nb Norwegian,fa Persian,pl Polish,pt Portuguese,ro Romanian,ru Russian,"
    "sr Serbian,sk Slovak,sl Slovenian,es Spanish,sv Swedish,ta Tamil,th Thai,tr Turkish,uk Ukrainian,ur Urdu"
)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_SPACES = re.compile("[ \n]+")
_UP_TO_WIDE_STOP = re.compile(".+?(?:[。！？]+[」』）]*|$)")  # no space follows, so spaCy would miss it


def languages() -> dict[str, str]:
    """Language names by code, in the order of the names."""
    return {pair[:2]: pair[3:] for pair in _LANGUAGES.split(",")}


def from_text(text: str, language: str = "en", normalize: bool = True) -> Sentence:
    _require_language(language)
    text = _single_spaced(normalize_text(text) if normalize else _storable(text))
    _require_words(len(text.split()))
    spans = word_spans(text, language)
    words = [text[start:end].replace(GROUP_SPACE, " ") for start, end in spans]
    return _sentence(words, tuple(not text[end : end + 1].strip() for _, end in spans))


def from_split_text(text: str, language: str = "en") -> Sentence:
    """Typed text whose words are what stands between its spaces."""
    return from_words(_single_spaced(normalize_text(text)).split(" "), language)


def from_words(words: Sequence[str], language: str = "en") -> Sentence:
    """The words keep their spelling, as a treebank's do."""
    kept = [cleaned for word in words if (cleaned := " ".join(_storable(word).split()))]
    _require_words(len(kept))
    return _sentence(kept, spacing_of(kept, language))


def split_sentences(text: str, language: str = "en") -> list[str]:
    """Sentences end at their final punctuation, and at a blank line."""
    _require_language(language)
    paragraphs = map(_single_spaced, re.split(r"\n\s*\n", normalize_text(text)))
    parts = (part for paragraph in paragraphs for part in _up_to_wide_stops(paragraph))
    return [sentence for part in parts for sentence in sentences_in(part, language) if sentence]


def _up_to_wide_stops(paragraph: str) -> list[str]:
    """A straight quotation mark after the stop stays with it if it closes a quotation."""
    parts: list[str] = []
    quoting = False
    for part in _UP_TO_WIDE_STOP.findall(paragraph):
        closes = quoting and part.startswith('"')
        quoting ^= part.count('"') % 2 == 1
        if closes:
            parts[-1] += '"'
        parts.append(part[1:] if closes else part)
    return parts


def _single_spaced(text: str) -> str:
    return _SPACES.sub(" ", text).strip()


def _storable(text: str) -> str:
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub(" ", text.replace("\ufeff", "")))


def _require_language(language: str) -> None:
    if language not in languages():
        raise CpmiError(f"Unknown language {language!r}. Choose from {', '.join(sorted(languages()))}.")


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
        space_after=without_word_marks(words, spaces),
        punctuation=tuple(map(looks_like_punctuation, words)),
        upos=blank,
        xpos=blank,
        heads=(None,) * len(words),
        labels=blank,
        origin=Origin.PREDICTED,
    )
