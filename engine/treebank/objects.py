"""Sentences that a program holds: a list of words, a spaCy Doc or Span, or a conllu TokenList.

Each is written as CoNLL-U and read back, so it gives what its file would. Neither library is imported.
"""

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

from engine.errors import CpmiError
from engine.treebank.reader import read_text
from engine.treebank.sentence import BLANK, Origin, Sentence
from engine.treebank.typed import from_words

KINDS = "a list of words, a spaCy Doc or Span, or a conllu TokenList"


def from_object(given: Any, what: str, language: str = "en", position: int | None = None) -> Sentence:
    """`what` names it in messages. Without an id of its own it gets its `position`, if it has one."""
    sentence: Sentence | None
    if hasattr(given, "serialize") and hasattr(given, "metadata") and hasattr(given, "to_tree"):
        sentence = _read(_serialised(given, what), what)
    elif hasattr(given, "vocab") and hasattr(given, "doc"):
        sentence = _from_spacy(given, what) if isinstance(given, Iterable) else None
    else:
        sentence = _from_list(given, what, language)
    if sentence is None:
        raise CpmiError(f"{what} must be a string, {KINDS}, not {type(given).__name__}.")
    return replace(sentence, sent_id=sentence.comment("sent_id") or str(position or ""))


def is_one_sentence(given: Any) -> bool:
    """Whether it is a library's sentence, which must not be taken for a list of sentences."""
    return hasattr(given, "to_tree") or hasattr(given, "vocab")


def _from_list(given: Any, what: str, language: str) -> Sentence | None:
    if not isinstance(given, Collection) or isinstance(given, bytes | Mapping | Set):
        return None
    if getattr(given, "ndim", 1) != 1:
        return None
    for place, word in enumerate(given):
        if not isinstance(word, str):
            raise CpmiError(
                f"{what} must hold words as strings, but its item {place} is {type(word).__name__}."
            )
    try:
        sentence = from_words([str(word) for word in given], language)
    except CpmiError as error:
        raise CpmiError(f"{what}: {error}") from None
    if len(sentence) != len(given):  # the matrix would not match the caller's list
        raise CpmiError(f"{what} has an empty word.")
    return sentence


def _serialised(tokens: Any, what: str) -> str:
    """By the columns' names, since a token made by hand may have only some, in any order."""
    names = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
    try:
        rows = [
            {name: token.get(name) for name in names} | {"id": token.get("id") or place}
            for place, token in enumerate(tokens, 1)
        ]
        return type(tokens)(rows, tokens.metadata).serialize()
    except Exception as error:  # conllu's own exception, which is not imported
        raise CpmiError(f"{what} cannot be written as CoNLL-U: {error}") from error


def _from_spacy(span: Any, what: str) -> Sentence:
    """Spaces are no words. A word whose head lies outside the span is a root."""
    tokens = [token for token in span if not token.is_space]
    numbers = {token.i: number for number, token in enumerate(tokens, 1)}
    lines = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        head = next((above for above in token.ancestors if not above.is_space), None)
        number = numbers.get(head.i, 0) if head is not None else 0
        joined = following is not None and following.idx == token.idx + len(token.text)
        tree = (number, token.dep_ if number else "root") if token.has_dep() else ("", "")
        cells = (numbers[token.i], token.text, token.lemma_, token.pos_, token.tag_, token.morph, *tree, "")
        row = (*cells, "SpaceAfter=No" if joined else "")
        lines.append("\t".join(" ".join(str(cell).split()) or BLANK for cell in row))
    sentence = _read("\n".join(lines), what)
    if not any(
        "SpaceAfter" in line for line in lines
    ):  # a file without any mark would have its spaces guessed
        sentence = replace(sentence, space_after=(True,) * len(sentence))
    return replace(sentence, origin=Origin.PREDICTED)


def _read(text: str, what: str) -> Sentence:
    if not any(line and not line.startswith("#") for line in text.split("\n")):
        raise CpmiError(f"{what} has no words.")
    return read_text(text, what).sentences[0]
