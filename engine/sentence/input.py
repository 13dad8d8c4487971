"""From typed text to a sentence with the best reference tree that can be had."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from engine.errors import CpmiError
from engine.models.passage import span_of
from engine.models.protocol import Span
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.scoring.request import DEFAULT_SETTINGS, Request, Settings
from engine.scoring.service import ScoreService
from engine.treebank.load import DEMO, load_treebank
from engine.treebank.sentence import Sentence, Treebank
from engine.treebank.typed import from_text, from_words

PARSER_LANGUAGE = "en"


@cache
def demo() -> Treebank:
    return load_treebank(DEMO)


def find_text(text: str, treebanks: Iterable[Treebank]) -> tuple[Treebank, int] | None:
    """The first of the treebanks that has this text, and where."""
    text = " ".join(text.split())
    return next(((bank, _places(bank)[text]) for bank in treebanks if text in _places(bank)), None)


@lru_cache(maxsize=32)
def _places(treebank: Treebank) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, sentence in enumerate(treebank.sentences):
        places.setdefault(" ".join(sentence.text.split()), index)
    return places


def context_span(text: str, language: str = "en", already_split: bool = False) -> Span:
    if not text.strip():
        return Span()
    return span_of(from_words(text.split()) if already_split else from_text(text, language))


def typed_request(
    spec: ModelSpec,
    text: str,
    settings: Settings = DEFAULT_SETTINGS,
    language: str = "en",
    already_split: bool = False,
    before: str = "",
    after: str = "",
) -> Request:
    """A sentence of the demo treebank comes with its tree."""
    sentence = from_words(text.split()) if already_split else None
    found = find_text(sentence.text if sentence else text, [demo()])
    if found and (sentence is None or sentence.words == demo().sentences[found[1]].words):
        sentence = demo().sentences[found[1]]
    contexts = (context_span(context, language, already_split) for context in (before, after))
    request = Request(spec, sentence or from_text(text, language), settings, *contexts)
    request.check_length()
    return request


def default_parser(language: str) -> str:
    return "reference" if language == PARSER_LANGUAGE else "none"


def parse_request(sentence: Sentence, parser: str) -> Request:
    spec = resolve_model(parser)
    if not spec.is_parser:
        raise CpmiError(f"{spec.title} is not a parser; use reference, spacy:PIPELINE or none.")
    return Request(spec, sentence)


def with_reference(
    service: ScoreService, request: Request, parser: str, language: str = "en", progress: Progress = silent
) -> Request:
    """`parser` is a parser's name, `none`, `known` (keep a tree if there is one) or `auto` (else parse)."""
    sentence = request.sentence
    if parser == "known" or (parser == "auto" and sentence.has_tree):
        return request
    parser = default_parser(language) if parser == "auto" else parser
    if parser == "none":
        return replace(request, sentence=replace(sentence, heads=(None,) * len(sentence)))
    return replace(request, sentence=service.score(parse_request(sentence, parser), progress).parsed())
