"""Plain text as a treebank, with the reference parser's trees."""

import os
import re
from dataclasses import replace
from pathlib import Path

from engine.errors import CpmiError, log
from engine.models.catalogue import parser_for
from engine.models.resolve import resolve_model
from engine.progress import Progress
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.treebank.detect import language_of
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Origin, Treebank
from engine.treebank.typed import from_text, languages, split_sentences
from engine.treebank.unpack import file_text

_TEXT_FILE = re.compile(r"\.txt(\.gz|\.xz)?$", re.IGNORECASE)
# A damaged treebank must get its own message: columns, an empty cell, an id, or Penn's brackets.
_ANNOTATION = re.compile(r"\S *\t.*\t *\S|[ ,;]_[ ,;]|# ?sent_id|\(NP\b")


def treebank_or_text(
    service: ScoreService, source: str, encoding: str | None, progress: Progress
) -> Treebank:
    """A `.txt` file without columns is raw text, which is parsed first."""
    path = Path(source)
    if _TEXT_FILE.search(source) and os.path.isfile(path):  # noqa: PTH113 (it never raises)
        text = file_text(path, encoding)
        if text.strip() and not _ANNOTATION.search(text):
            log.warning(
                "%s is read as raw text, in %s. A parser predicts its trees, so they are not gold.",
                *(path.name, languages()[language_of(text)]),
            )
            service.score_corpus(requests := parse_requests(text), progress)
            return parsed_treebank(service, requests, path.name, language_of(text))
    return load_treebank(source, encoding=encoding, progress=progress)


def parse_requests(text: str) -> list[Request]:
    language = language_of(text)
    parser = resolve_model(parser_for(language))
    sentences = [
        replace(from_text(each, language), sent_id=str(number))
        for number, each in enumerate(split_sentences(text, language), 1)
    ]
    if not sentences:
        raise CpmiError("The text is empty. Paste some sentences.")
    return [Request(parser, sentence) for sentence in sentences]


def parsed_treebank(
    service: ScoreService, requests: list[Request], name: str, language: str = "en"
) -> Treebank:
    """From the cache. A sentence that the parser had to skip stays, without heads, and so is counted."""
    sentences = (s.parsed() if s.complete else s.sentence for s in service.lookup(requests))
    return Treebank(name, tuple(sentences), Origin.PREDICTED, language)
