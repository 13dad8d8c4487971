"""What a parser's weights file says of the parser: how good it is in a language, and what it has seen."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from statistics import mean

from engine.models.spec import ModelSpec
from engine.models.trained.weights_file import WeightsInfo, read_info
from engine.paths import SHIPPED_WEIGHTS
from engine.treebank.normalize import one_line
from engine.treebank.sentence import Sentence, Treebank
from engine.treebank.typed import languages

# The shipped parsers' fingerprints lie beside their weights, whose hash is in cache keys and must not change.
SEEN_SUFFIX = ".seen"
_OLD_FINGERPRINTS = 3  # for each treebank, in files of earlier releases; one of them rules out the treebank


def held_out_uuas(info: WeightsInfo, measure: str = "uuas") -> dict[str, float]:
    """By treebank. `typed_uuas` is the same with contractions left as they are typed."""
    names = info.settings.get("treebanks", {})
    return {name: info.quality[key] for name in names if (key := f"{measure}/{name}") in info.quality}


def accuracy_note(spec: ModelSpec, language: str) -> str:
    """Empty for a parser that has no figures by language."""
    info = _info(spec)
    if not info or not (figures := held_out_uuas(info)):
        return ""
    name = languages().get(language, "this language")
    if own := [
        uuas for treebank, uuas in figures.items() if info.settings["treebanks"][treebank] == language
    ]:
        return f"It gets {mean(own):.0%} of arcs right in unseen {name}."
    return "It was not trained on this language."


@lru_cache(maxsize=64)
def trained_on(spec: ModelSpec, treebank: Treebank) -> frozenset[int]:
    """The places of the sentences that a parser or a recipe learnt from, whatever their file is called."""
    seen, is_whole = (spec.recipe.seen, True) if spec.recipe else _seen(spec)
    marks = _marks(treebank) if seen else []
    places = frozenset(index for index, mark in enumerate(marks) if mark in seen)
    if spec.recipe:
        return places.union(*(trained_on(each, treebank) for each in spec.models))
    return frozenset(range(len(treebank))) if places and not is_whole else places


@lru_cache(maxsize=4)
def _marks(treebank: Treebank) -> list[str]:
    return fingerprints(treebank.sentences)


def fingerprints(sentences: Sequence[Sentence]) -> list[str]:
    return [_fingerprint(sentence) for sentence in sentences]


@lru_cache(maxsize=16)
def _seen(spec: ModelSpec) -> tuple[frozenset[str], bool]:
    """The fingerprints of its training sentences, and whether they are all there."""
    if not (info := _info(spec)):
        return frozenset(), True
    if spec.weights_file.parent == SHIPPED_WEIGHTS:
        return frozenset(spec.weights_file.with_suffix(SEEN_SUFFIX).read_bytes().hex(" ", -6).split()), True
    marks = info.settings.get("fingerprints", ())
    return frozenset(marks), len(marks) != _OLD_FINGERPRINTS * len(info.settings.get("treebanks", ()))


def _fingerprint(sentence: Sentence) -> str:
    return hashlib.sha256(one_line(sentence.text).replace(" ", "").encode()).hexdigest()[:12]


@lru_cache(maxsize=16)
def _info(spec: ModelSpec) -> WeightsInfo | None:
    return read_info(spec.weights) if spec.is_parser and spec.weights else None
