"""Syntactic distances (Du et al. 2020), from a dependency tree in place of their phrase tree."""

from collections.abc import Sequence

from engine.treebank.sentence import ROOT


def gap_heights(heads: Sequence[int | None]) -> list[int]:
    """The height of each gap between two words in the right-binarised phrase tree.

    A word's phrase is its left dependents' phrases, the word, and its right dependents' phrases.
    """
    lifted = _projective([ROOT if head is None else head for head in heads])
    parts: dict[int, list[int]] = {ROOT: []} | {word: [] for word in range(len(heads))}
    for word, head in enumerate(lifted):
        parts[head].append(word)
        parts[word].append(word)
    top_down = [ROOT]
    for head in top_down:
        top_down += (word for word in parts[head] if word != head)
    gaps = [0] * (len(heads) - 1)
    phrases: dict[int, tuple[int, int]] = {}  # a head → its phrase's first word and height
    for head in reversed(top_down):
        *earlier, (first, height) = ((word, 1) if word == head else phrases[word] for word in parts[head])
        for start, its_height in reversed(earlier):
            gaps[first - 1] = max(its_height, height)
            first, height = start, gaps[first - 1] + 1
        phrases[head] = first, height
    return gaps


def _projective(heads: list[int]) -> list[int]:
    """Lift the shortest non-projective arc to its head's head until none is left (Nivre and Nilsson 2005)."""

    def is_under(word: int, head: int) -> bool:
        while word not in (head, ROOT):
            word = heads[word]
        return word == head

    while crossing := [
        (abs(head - word), word)
        for word, head in enumerate(heads)
        if head != ROOT
        and not all(is_under(inner, head) for inner in range(min(word, head) + 1, max(word, head)))
    ]:
        _, word = min(crossing)
        heads[word] = heads[heads[word]]
    return heads
