"""Patterns that the user need not write: the ready ones, and one for any pair of words in a sentence."""

import tomllib
from dataclasses import dataclass
from functools import cache

from engine.paths import ASSETS
from engine.tasks.find.pattern import MAX_NAMES, quoted
from engine.treebank.sentence import BLANK, ROOT, Edge, Sentence


@dataclass(frozen=True)
class Construction:
    pattern: str
    pair: str
    title: str = ""
    question: str = ""


@cache
def constructions() -> tuple[Construction, ...]:
    listed = tomllib.loads((ASSETS / "experiments" / "constructions.toml").read_text(encoding="utf-8"))
    return tuple(
        Construction(**each | {"pattern": each["pattern"].strip()}) for each in listed["construction"]
    )


def construction_like(sentence: Sentence, edge: Edge) -> Construction:
    """The two words' tags, their order, and the labelled path that joins them in the sentence's tree."""
    names = dict(zip(edge, "AB", strict=True))
    clauses = [f"{name} [{_features(sentence, word)}]" for word, name in names.items()]
    for head, word in _path(sentence, *edge):
        first, second = (names.setdefault(end, f"X{len(names) - 1}") for end in (head, word))
        label = sentence.labels[word]
        is_spellable = label != BLANK and label.replace(":", "").replace("@", "").isalnum()
        clauses.append(f"{first} -[{label}]-> {second}" if is_spellable else f"{first} -> {second}")
    return Construction("pattern {\n  " + "\n  ".join([*clauses, "A << B"]) + "\n}", "A,B")


def _features(sentence: Sentence, word: int) -> str:
    if sentence.upos[word] == BLANK:
        return f"form={quoted(sentence.words[word])}"
    return f"upos={quoted(sentence.upos[word])}"


def _path(sentence: Sentence, first: int, second: int) -> list[tuple[int, int]]:
    """(head, dependent) for each arc between two words; none if the way is too long, or there is none."""
    (ours, our_top), (theirs, their_top) = (_way_up(sentence, word) for word in (first, second))
    path = [arc for arc in ours if arc not in theirs] + [arc for arc in reversed(theirs) if arc not in ours]
    return path if our_top == their_top and len(path) < MAX_NAMES else []


def _way_up(sentence: Sentence, word: int) -> tuple[list[tuple[int, int]], int]:
    arcs = []
    while (head := sentence.heads[word]) is not None and head != ROOT:
        arcs.append((head, word))
        word = head
    return arcs, word
