"""Plain English text as a treebank, with the reference parser's trees."""

from dataclasses import replace

from engine.errors import CpmiError
from engine.models.resolve import resolve_model
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.treebank.sentence import Origin, Treebank
from engine.treebank.typed import from_text, split_sentences


def parse_requests(text: str) -> list[Request]:
    parser = resolve_model("reference")
    sentences = [
        replace(from_text(each), sent_id=str(number)) for number, each in enumerate(split_sentences(text), 1)
    ]
    if not sentences:
        raise CpmiError("The text is empty. Paste some English sentences.")
    return [Request(parser, sentence) for sentence in sentences]


def parsed_treebank(service: ScoreService, requests: list[Request], name: str) -> Treebank:
    """From the cache. A sentence that the parser had to skip stays, without heads, and so is counted."""
    sentences = (s.parsed() if s.complete else s.sentence for s in service.lookup(requests))
    return Treebank(name, tuple(sentences), Origin.PREDICTED, "en")
