"""Which of the scored sentences can stand for the chosen ones. What merely happens to be scored cannot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from engine.corpus.selection import Selection

FEWEST_DRAWN = 5
FEWEST_STEPPED = 10  # many steps are tried, so a small one could be scored by accident


def fair_sample(
    selection: Selection, drawn: Sequence[int], wanted: set[int], unscored: set[int]
) -> tuple[Selection, set[int]]:
    """The largest fair sample of `wanted` that has nothing `unscored`, and the selection that names it.

    `drawn` is in the order of the lots. The sample is empty if there is none.
    """
    if not unscored:
        return selection, wanted
    return max(
        _samples(selection, drawn, wanted, unscored),
        key=lambda each: len(each[1]),
        default=(selection, set()),
    )


def _samples(
    selection: Selection, drawn: Sequence[int], wanted: set[int], unscored: set[int]
) -> Iterator[tuple[Selection, set[int]]]:
    """A run scores in the order of the lots, and the shipped packs go by even steps."""
    first = list(takewhile(lambda index: index not in unscored, drawn))
    if len(sample := wanted.intersection(first)) >= FEWEST_DRAWN:
        yield replace(selection, sample=len(first)), sample
    own_step, end = selection.every or 1, max(wanted) + 1
    for step in range(2 * own_step, end // (FEWEST_STEPPED - 1) + 1, own_step):
        places = range(0, end, step)
        if unscored.isdisjoint(places) and len(sample := wanted.intersection(places)) >= FEWEST_STEPPED:
            yield replace(selection, every=step), sample
