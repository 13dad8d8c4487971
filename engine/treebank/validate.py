"""What makes a list of heads a tree."""

from collections.abc import Sequence

from engine.treebank.sentence import ROOT


def find_cycle(heads: Sequence[int | None]) -> list[int] | None:
    """The words of one cycle, lowest first and each followed by its head; None if there is none."""
    reached_from = [-1] * len(heads)
    for start in range(len(heads)):
        word: int | None = start
        while word is not None and word != ROOT and reached_from[word] < 0:
            reached_from[word] = start
            word = heads[word]
        if word is not None and word != ROOT and reached_from[word] == start:
            cycle = [word]
            while (head := heads[cycle[-1]]) is not None and head != word:
                cycle.append(head)
            lowest = cycle.index(min(cycle))
            return cycle[lowest:] + cycle[:lowest]
    return None
