"""What stands for a treebank in a call: its name, or a list of sentences."""

import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from functools import lru_cache
from typing import Any

from engine.corpus.raw_text import parsed_treebank, treebank_or_text
from engine.errors import CpmiError, log
from engine.models.catalogue import parser_for
from engine.models.resolve import resolve_model
from engine.progress import Progress
from engine.report.options import shown
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.treebank.detect import SENTENCES_READ, language_of
from engine.treebank.objects import from_object, is_one_sentence
from engine.treebank.sentence import Sentence, Treebank, origin_of
from engine.treebank.typed import from_text

OWN_NAME = "your sentences"


def treebank_of(
    service: ScoreService, given: object, language: str | None, encoding: str | None, progress: Progress
) -> Treebank:
    """If none of the sentences has a tree, a parser predicts theirs."""
    if isinstance(given, str) and "\0" not in given:
        given = treebank_or_text(service, given, encoding, progress)
    if isinstance(given, Treebank):
        return _in_language(given, language) if language not in (None, given.language) else given
    items = _items(given)
    if language is None:
        first = (_text(each, place) for place, each in enumerate(items[:SENTENCES_READ]))
        language = language_of(" ".join(first))
    sentences = tuple(_sentence(each, place, language) for place, each in enumerate(items))
    with_tree = [sentence for sentence in sentences if sentence.has_tree]
    if with_tree:
        return Treebank(OWN_NAME, sentences, origin_of(with_tree), language)
    log.warning("These sentences have no trees. A parser predicts them, so they are not gold.")
    spec = resolve_model(parser_for(language))
    service.score_corpus(requests := [Request(spec, sentence) for sentence in sentences], progress)
    return parsed_treebank(service, requests, OWN_NAME, language)


@lru_cache(maxsize=4)
def _in_language(treebank: Treebank, language: str) -> Treebank:
    """It is remembered, as caches go by identity."""
    return replace(treebank, language=language)


def _items(given: object) -> list[Any]:
    is_table = hasattr(given, "columns")
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | Mapping | Set) or is_table:
        raise CpmiError(f"treebank must be a name, a path or a list of sentences, not {shown(given)}.")
    items = [given] if is_one_sentence(given) else list(given)
    if not items:
        raise CpmiError("treebank is an empty list.")
    if all(isinstance(each, os.PathLike) or _is_one_token(each) for each in items):
        raise CpmiError(
            "treebank holds single words or names, not sentences. Put a sentence's words in a list of their "
            "own, and name further treebanks in versus."
        )
    return items


def _is_one_token(item: object) -> bool:
    return isinstance(item, str) and item.isascii() and len(item.split()) == 1


def _text(given: Any, place: int) -> str:
    return given if isinstance(given, str) else _sentence(given, place, "en").text


def _sentence(given: Any, place: int, language: str) -> Sentence:
    if not isinstance(given, str):
        return from_object(given, f"treebank[{place}]", language, place + 1)
    try:
        return replace(from_text(given, language), sent_id=str(place + 1))
    except CpmiError as error:
        raise CpmiError(f"treebank[{place}]: {error}") from None
