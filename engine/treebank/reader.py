"""Reading CoNLL-U, its relatives and MaltTab, from a file, an upload or pasted text.

The `conllu` library would accept short rows, cycles and heads out of range, and its errors name no line.
"""

import re
from dataclasses import replace
from pathlib import Path

from engine.errors import CpmiError
from engine.treebank.blocks import LineError, read_blocks
from engine.treebank.layouts import in_ten_columns
from engine.treebank.rows import build_sentence
from engine.treebank.sentence import REWRITTEN_BY, Treebank, origin_of
from engine.treebank.unpack import MAX_UNPACKED_BYTES, decode, file_bytes, unpack

_UD_FILE_NAME = re.compile(r"([a-z]{2,3})(_\w+)?-s?ud-(train|dev|test)\b")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_treebank(path: Path, encoding: str | None = None) -> Treebank:
    return read_bytes(file_bytes(path), path.name, encoding)


def read_bytes(
    data: bytes, name: str, encoding: str | None = None, max_bytes: int = MAX_UNPACKED_BYTES
) -> Treebank:
    """A plain, gzip or xz file's content. No more than `max_bytes` are unpacked."""
    return read_text(decode(unpack(data, name, max_bytes), name, encoding), name)


def read_text(text: str, name: str) -> Treebank:
    marks_spacing = bool(re.search(r"SpaceAfter *= *No", text))
    try:
        if broken := _SURROGATE.search(text):
            raise LineError(text.count("\n", 0, broken.start()) + 1, "a character is not valid Unicode.")
        sentences = tuple(
            build_sentence(block, position, marks_spacing)
            for position, block in enumerate(in_ten_columns(read_blocks(text.lstrip("\ufeff"))), 1)
        )
    except LineError as error:
        raise CpmiError(f"{name}, {error}") from None
    if not sentences:
        raise CpmiError(f"{name} has no sentences.")
    if REWRITTEN_BY in text and any(each.scheme for each in sentences):
        sentences = tuple(replace(each, origin=each.origin.rewritten) for each in sentences)
    return Treebank(name, sentences, origin_of(sentences), language_in_name(name))


def language_in_name(file_name: str) -> str:
    """The code that starts a UD file's name, as in en_pud-ud-test.conllu; else empty."""
    match = _UD_FILE_NAME.match(file_name)
    return match[1] if match else ""
