"""An arc diagram for print. A long sentence is set tighter, but never under 8 pt, or breaks into lines.

An arc that goes on in another line ends in a letter, and starts there from the same letter.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import isinf
from string import ascii_lowercase

from engine.report import palette
from engine.report.diagram import Arc, Diagram, Kind, Tier, levels
from engine.report.layout import Spacing, end_offsets, is_right_to_left, text_width, word_centres
from engine.report.printing.page import COLUMN_CM, LINE, TYPE_SIZE, points, wrapped
from engine.report.svg import COLOURS, FONTS
from engine.report.text import visible, xml_text

SPACING = Spacing(word=9, label=TYPE_SIZE, word_gap=4, end_gap=3, label_margin=3, box_margin=0, root=15)
TIGHT = Spacing(
    word=TYPE_SIZE, label=TYPE_SIZE, word_gap=2.2, end_gap=1.8, label_margin=0.5, box_margin=0, root=0
)
MARGIN, STUB, WORD_ROW, FIRST_LEVEL, LEVEL, BARE_LEVEL, ROW_GAP = 1, 14, 13, 8, 11.5, 5, 8
TIE = 10  # the room for the letter at a broken arc's end
_DASHES = {Kind.MISS: ' stroke-dasharray="3 2"', Kind.FAINT: ' stroke-dasharray="1 1.3"'}


def printed_diagrams(*diagrams: Diagram, width_cm: float = COLUMN_CM) -> str:
    sheets = [
        min(
            (_Sheet(diagram, points(width_cm), spacing) for spacing in (SPACING, TIGHT)),
            key=lambda sheet: len(sheet.lines),
        )
        for diagram in diagrams
    ]
    parts, y = [], MARGIN - ROW_GAP * 1.0
    for sheet in sheets:
        y = sheet.draw(y + ROW_GAP)
        parts += sheet.parts
    width, height = f"{max(sheet.width for sheet in sheets):.1f}", f"{y + MARGIN:.1f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="{TYPE_SIZE}">'
        f'<rect width="{width}" height="{height}" fill="{palette.PAPER}"/>{"".join(parts)}</svg>\n'
    )


class _Sheet:
    """Places run along the sentence as if it stood on one line; `_x` turns them into places on the page."""

    def __init__(self, diagram: Diagram, width: float, spacing: Spacing) -> None:
        self.diagram, self.spacing, self.parts = diagram, spacing, list[str]()
        self.centres, length = word_centres(diagram, spacing)
        halves = [max(text_width(visible(word), spacing.word), SPACING.root) / 2 for word in diagram.words]
        self.starts = [max(centre - half, 0) for centre, half in zip(self.centres, halves, strict=True)]
        self.ends = [min(centre + half, length) for centre, half in zip(self.centres, halves, strict=True)]
        self.width = max(width, 2 * (max(halves) + STUB + MARGIN) + 1)
        self.right_to_left = is_right_to_left(diagram.words)
        self.lines = self._lines()

    def draw(self, y: float) -> float:
        """Each model has its own copy of the words. Returns where the drawing ends."""
        above = self.diagram.above
        for place, below in enumerate(self.diagram.below or [None]):
            y = self._title(above, y) if above else y + ROW_GAP * bool(place)
            for line in self.lines:
                y += ROW_GAP if line.start else 0
                if above:
                    y += self._height(above, line)
                    self._tier(above, line, y, -1)
                for word in line:
                    colour = palette.GREY if self.diagram.punctuation[word] else palette.INK
                    x, text = self._x(self.centres[word], line), visible(self.diagram.words[word])
                    self._text(
                        text, x, y + 9.5, colour, f' text-anchor="middle" font-size="{self.spacing.word}"'
                    )
                y += WORD_ROW
                if below and below.notes:
                    for word in line:
                        x = self._x(self.centres[word], line)
                        self._text(below.notes[word], x, y + 6, palette.INK, ' text-anchor="middle"')
                    y += LINE
                if below:
                    self._tier(below, line, y, 1)
                    y += self._height(below, line)
            y, above = self._title(below, y + 2) if below else y, None
        return y

    def _lines(self) -> list[range]:
        """As few lines as will do, broken where the fewest arcs pass, and never before punctuation."""
        count, tiers = len(self.centres), [tier for tier in (self.diagram.above, *self.diagram.below) if tier]
        best: dict[int, tuple[float, list[int]]] = {0: (0, [0])}
        for stop in range(1, count + 1):
            passing = sum(arc.edge[0] < stop <= arc.edge[1] for tier in tiers for arc in tier.arcs)
            cost = 100 + passing + 50 * (stop < count and self.diagram.punctuation[stop])
            best[stop] = min(
                (best[start][0] + cost + 4 * (room / self.width) ** 2, [*best[start][1], stop])
                for start in range(stop)
                if (room := self._room(range(start, stop))) >= 0
            )
        return [range(*ends) for ends in pairwise(best[count][1])]

    def _room(self, line: range) -> float:
        stubs = STUB * ((line.start > 0) + (line.stop < len(self.centres)))
        return self.width - 2 * MARGIN - stubs - (self.ends[line[-1]] - self.starts[line.start])

    def _x(self, place: float, line: range) -> float:
        """What lies on another line is at the edge."""
        x = place - self.starts[line.start] + MARGIN + STUB * (line.start > 0) + self._room(line) / 2
        if isinf(place):
            x = MARGIN + TIE if place < 0 else self.width - MARGIN - TIE
        return self.width - x if self.right_to_left else x

    def _passing(self, tier: Tier, line: range) -> Iterator[tuple[Arc, float]]:
        """The arcs on this line with their heights. They keep their order from line to line."""
        step = LEVEL if any(arc.label for arc in tier.arcs) or len(self.lines) > 1 else BARE_LEVEL
        ranked = zip(tier.arcs, levels(tier.arcs), strict=True)
        here = {arc: level for arc, level in ranked if arc.edge[0] < line.stop and arc.edge[1] >= line.start}
        used = sorted(set(here.values()))
        return ((arc, FIRST_LEVEL + used.index(level) * step) for arc, level in here.items())

    def _height(self, tier: Tier, line: range) -> float:
        arcs = max(
            (rise + LINE * (bool(arc.label) or self._breaks(arc)) for arc, rise in self._passing(tier, line)),
            default=0,
        )
        return 1 + (max(arcs, FIRST_LEVEL) + LINE if set(tier.roots) & set(line) else arcs)

    def _span(self, tier: Tier, arc: Arc, line: range) -> list[float]:
        offsets, places = end_offsets(tier, self.spacing), []
        for word, other in ((arc.start, arc.end), (arc.end, arc.start)):
            beyond = float("-inf" if word < line.start else "inf")
            places.append(
                self._x(self.centres[word] + offsets[word, other] if word in line else beyond, line)
            )
        return places

    def _tier(self, tier: Tier, line: range, base: float, outward: int) -> None:
        labels = []
        for root in set(tier.roots) & set(line):
            x = self._x(self.centres[root] + end_offsets(tier, self.spacing)[root, root], line)
            top = base + outward * (self._height(tier, line) - LINE)
            self._line(f"M{x:.1f} {top:.1f}V{base + 3 * outward:.1f}", Kind.PLAIN)
            self._arrow(x, base, outward, palette.INK)
            labels.append(("root", x, top, palette.INK))
        for arc, rise in self._passing(tier, line):
            (start, end), top = self._span(tier, arc, line), base + outward * rise
            bend, shoulder = max(-4, min(4, (end - start) / 2)), top - outward * 4
            path = f"M{start:.1f} {top:.1f}"
            if arc.start in line:
                path = f"M{start:.1f} {base:.1f}V{shoulder:.1f}q0 {4 * outward} {bend:.1f} {4 * outward}"
            if arc.end in line:
                path += f"H{end - bend:.1f}q{bend:.1f} 0 {bend:.1f} {-4 * outward}"
                path += f"V{base + 3 * outward * tier.directed:.1f}"
            else:
                path += f"H{end:.1f}"
            self._line(path, arc.kind, arc.weight, arc.highlighted)
            if tier.directed and arc.end in line:
                self._arrow(end, base, outward, COLOURS[arc.kind])
            for word, x in ((arc.start, start), (arc.end, end)):
                if word not in line:
                    self._tie(tier, arc, x, top)
            if arc.label and line == self._labelled_line(tier, arc):
                labels.append((arc.label, (start + end) / 2, top, palette.INK))
        for text, x, top, colour in labels:
            half, y = text_width(text, TYPE_SIZE) / 2, top - 2.4 if outward < 0 else top + 7.6
            edge = half + (MARGIN + TIE) * (len(self.lines) > 1)
            x = min(max(x, edge), self.width - edge)
            box = f'x="{x - half:.1f}" y="{y - 6.2:.1f}" width="{2 * half:.1f}" height="7.6"'
            self.parts.append(f'<rect {box} fill="{palette.PAPER}"/>')
            self._text(text, x, y, colour, ' text-anchor="middle"')

    def _breaks(self, arc: Arc) -> bool:
        return not any(arc.start in line and arc.end in line for line in self.lines)

    def _tie(self, tier: Tier, arc: Arc, x: float, y: float) -> None:
        upper = self.diagram.above.arcs if self.diagram.above and tier is not self.diagram.above else ()
        before = [*upper, *tier.arcs[: tier.arcs.index(arc)]]
        times, letter = divmod(sum(map(self._breaks, before)), len(ascii_lowercase))
        x += TIE / 2 * (1 if x > self.width / 2 else -1)
        ring = f'r="{TIE / 2}" fill="none" stroke="{COLOURS[arc.kind]}" stroke-width="0.5"'
        self.parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" {ring}/>')
        self._text(ascii_lowercase[letter] + "'" * times, x, y + 2.5, palette.INK, ' text-anchor="middle"')

    def _labelled_line(self, tier: Tier, arc: Arc) -> range:
        """Of the lines where it starts and ends, the one that has more of it."""
        spans = {line: self._span(tier, arc, line) for line in self.lines if {*arc.edge} & {*line}}
        return max(spans, key=lambda line: abs(spans[line][0] - spans[line][1]))

    def _title(self, tier: Tier, y: float) -> float:
        x = 0.0
        for text in wrapped(tier.title, self.width - 2 * MARGIN, 1.06 * TYPE_SIZE):
            x, y = MARGIN + 1.06 * text_width(text, TYPE_SIZE), y + LINE
            self._text(text, MARGIN, y - 2, palette.INK, ' font-weight="bold"')
        widths = [21 + text_width(meaning, TYPE_SIZE) for _, meaning in tier.key]
        if x + sum(widths) > self.width:
            x, y = MARGIN - 6, y + LINE
        for (kind, meaning), width in zip(tier.key, widths, strict=True):
            self._line(f"M{x + 6:.1f} {y - 4.5:.1f}h13", kind)
            self._text(meaning, x + 21, y - 2, palette.INK)
            x += width
        return y + 1

    def _line(self, path: str, kind: Kind, weight: float = 0.3, highlighted: bool = False) -> None:
        stroke = f'<path d="{path}" fill="none" stroke='
        if highlighted:
            self.parts.append(f'{stroke}"{palette.HIGHLIGHT}" stroke-width="3.5"/>')
        width = f"{0.45 + 0.9 * weight:.2f}"
        self.parts.append(f'{stroke}"{COLOURS[kind]}" stroke-width="{width}"{_DASHES.get(kind, "")}/>')

    def _arrow(self, x: float, base: float, outward: int, colour: str) -> None:
        self.parts.append(f'<path d="M{x:.1f} {base:.1f}l-1.6 {3.6 * outward}h3.2z" fill="{colour}"/>')

    def _text(self, text: str, x: float, y: float, colour: str, more: str = "") -> None:
        self.parts.append(f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}"{more}>{xml_text(text)}</text>')
