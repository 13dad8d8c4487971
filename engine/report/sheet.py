"""A diagram laid out in lines of a given width. On the screen, the width is that of one line.

An arc that goes on in another line ends in a letter, and starts there from the same letter.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from engine.report.diagram import Arc, Diagram, Tier, levels
from engine.report.layout import (
    ON_SCREEN,
    Spacing,
    end_offsets,
    is_right_to_left,
    overhangs,
    text_width,
    word_centres,
)
from engine.report.printing.page import TYPE_SIZE
from engine.report.text import visible

STUB, TIE = 14, 10  # the room for a broken arc's end, and for the letter there
NARROWEST_END = 15  # of a word at a break, which may have a root's label over it


@dataclass(frozen=True)
class Style:
    spacing: Spacing
    unit: str
    pen: float  # scales lines, arrows and the key
    margin: float
    gap: float  # between two diagrams
    title: float  # the size of its type
    title_row: float
    word_row: float
    first_level: float
    level: float  # between two arcs, in a tree no higher than `roomy_height`
    roomy_height: float
    tightest_level: float
    tightest_bare_level: float  # between arcs without labels
    headroom: float
    bend: float
    label_lift: float  # from its line
    label_padding: float


SCREEN = Style(
    ON_SCREEN,
    unit="",
    pen=1,
    margin=12,
    gap=20,
    title=13,
    title_row=22,
    word_row=32,
    first_level=25,
    level=19,
    roomy_height=133,
    tightest_level=13,
    tightest_bare_level=7,
    headroom=12,
    bend=18,
    label_lift=0,
    label_padding=2,
)
PRINT = Style(
    Spacing(word=9, label=TYPE_SIZE, word_gap=4, end_gap=3, label_margin=3, box_margin=0, root=15),
    unit="pt",
    pen=0.47,
    margin=1,
    gap=8,
    title=TYPE_SIZE,
    title_row=10.5,
    word_row=13,
    first_level=8,
    level=11.5,
    roomy_height=0,
    tightest_level=11.5,
    tightest_bare_level=5,
    headroom=10.5,
    bend=4,
    label_lift=5,
    label_padding=0,
)
TIGHT_PRINT = replace(
    PRINT,
    spacing=Spacing(
        TYPE_SIZE,
        TYPE_SIZE,
        word_gap=2.2,
        end_gap=1.8,
        label_margin=0.5,
        box_margin=0,
        root=0,
        overhangs=True,
    ),
)


class PlacedArc(NamedTuple):
    arc: Arc
    start: float  # an end that lies on another line is at the edge
    end: float
    rise: float
    label_at: float | None  # a broken arc has its label on one line only
    letter: str  # of a broken arc


class PlacedTier(NamedTuple):
    """One line's part of a tree."""

    arcs: list[PlacedArc]  # the highest first, so that no line is drawn over a lower arc's label
    roots: list[float]
    height: float


class Sheet:
    """Places run along the sentence as if it stood on one line; `x` turns them into places on the page."""

    def __init__(self, diagram: Diagram, style: Style, width: float, breaks: bool) -> None:
        """It is wider than `width` where a word needs that, or the sentence if it may not break."""
        self.diagram, self.style = diagram, style
        self.centres, length = word_centres(diagram, style.spacing)
        self.widths = [text_width(visible(word), style.spacing.word) for word in diagram.words]
        halves = [max(each, NARROWEST_END) / 2 for each in self.widths]
        self._starts = [
            0,
            *(max(at - half, 0) for at, half in zip(self.centres[1:], halves[1:], strict=True)),
        ]
        self._ends = [
            *(min(at + half, length) for at, half in zip(self.centres, halves[:-1], strict=False)),
            length,
        ]
        reach = max(end - start for start, end in zip(self._starts, self._ends, strict=True))
        self.width = max(width, 2 * style.margin + (min(reach + 2 * STUB, length) + 1 if breaks else length))
        self._right_to_left = is_right_to_left(diagram.words)
        whole = range(len(diagram.words))
        self.lines = self._broken() if breaks and self._room(whole) < 0 else [whole]

    def x(self, word: int, line: range, offset: float = 0) -> float:
        margin = self.style.margin
        if word in line:
            indent = margin + STUB * (line.start > 0) + self._room(line) / 2
            x = indent + self.centres[word] + offset - self._starts[line.start]
        else:
            x = margin + TIE if word < line.start else self.width - margin - TIE
        return self.width - x if self._right_to_left else x

    def placed(self, tier: Tier, line: range) -> PlacedTier:
        """Arcs keep their order from line to line."""
        style, offsets = self.style, end_offsets(tier, self.style.spacing)
        beyond, letters = overhangs(self.diagram, tier, style.spacing), self._letters(tier)

        def span(arc: Arc, on: range) -> list[float]:
            return [
                self.x(word, on, offsets[word, other])
                for word, other in ((arc.start, arc.end), (arc.end, arc.start))
            ]

        def label_at(arc: Arc) -> float | None:
            """Of the lines where it starts and ends, it stands on the one that has more of the arc."""
            spans = {on: span(arc, on) for on in self.lines if arc.start in on or arc.end in on}
            if not arc.label or line != max(spans, key=lambda on: abs(spans[on][0] - spans[on][1])):
                return None
            (left, first), (right, last) = sorted(zip(spans[line], (arc.start, arc.end), strict=True))
            half, middle = text_width(arc.label, style.spacing.label) / 2, (left + right) / 2
            if len(spans) == 1:
                middle = min(max(middle, left - beyond[first] + half), right + beyond[last] - half)
            edge = half + (style.margin + TIE) * (len(self.lines) > 1)
            return min(max(middle, edge), self.width - edge)

        ranked = sorted(zip(levels(tier.arcs), tier.arcs, strict=True), key=lambda pair: -pair[0])
        here = [
            (level, arc) for level, arc in ranked if arc.edge[0] < line.stop and arc.edge[1] >= line.start
        ]
        used, step = sorted({level for level, _ in here}), self._step(tier, ranked[0][0] if ranked else 1)
        arcs = []
        for level, arc in here:
            (start, end), rise = span(arc, line), style.first_level + used.index(level) * step
            arcs.append(PlacedArc(arc, start, end, rise, label_at(arc), letters.get(arc, "")))
        roots = [self.x(root, line, offsets[root, root]) for root in tier.roots if root in line]
        highest = arcs[0].rise if arcs else style.first_level
        return PlacedTier(arcs, roots, highest + style.headroom * (2 if roots else 1))

    def _step(self, tier: Tier, depth: int) -> float:
        """A deep tree is drawn tighter, as far as its labels and letters allow."""
        style, is_bare = self.style, len(self.lines) == 1 and not any(arc.label for arc in tier.arcs)
        tightest = style.tightest_bare_level if is_bare else style.tightest_level
        return max(tightest, min(style.level, style.roomy_height / depth))

    def _letters(self, tier: Tier) -> dict[Arc, str]:
        """A tree below the words goes on from the letters of the tree above them."""

        def broken(arcs: tuple[Arc, ...]) -> list[Arc]:
            return [
                arc for arc in arcs if any(arc.edge[0] < line.start <= arc.edge[1] for line in self.lines)
            ]

        above, count = self.diagram.above, len(ascii_lowercase)
        numbered = enumerate(broken(tier.arcs), len(broken(above.arcs)) if above and tier is not above else 0)
        return {arc: ascii_lowercase[number % count] + "'" * (number // count) for number, arc in numbered}

    def _broken(self) -> list[range]:
        """As few lines as will do, broken where the fewest arcs pass, and never before punctuation."""
        count, arcs = len(self.centres), [arc for tier in self.diagram.tiers for arc in tier.arcs]
        best: dict[int, tuple[float, list[int]]] = {0: (0, [0])}
        for stop in range(1, count + 1):
            passing = sum(arc.edge[0] < stop <= arc.edge[1] for arc in arcs)
            cost = 100 + passing + 50 * (stop < count and self.diagram.punctuation[stop])
            best[stop] = min(
                (best[start][0] + cost + 4 * (room / self.width) ** 2, [*best[start][1], stop])
                for start in range(stop)
                if (room := self._room(range(start, stop))) >= 0
            )
        return [range(*ends) for ends in pairwise(best[count][1])]

    def _room(self, line: range) -> float:
        stubs = STUB * ((line.start > 0) + (line.stop < len(self.centres)))
        return self.width - 2 * self.style.margin - stubs - (self._ends[line[-1]] - self._starts[line.start])
