"""A score matrix as SVG, with the trees marked on it, for the screen and for print.

Plotly needs over half a second to redraw one on a laptop, which would hold up every switch on the page.
"""

from collections.abc import Iterable, Sequence
from math import ceil, isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import log
from engine.report import palette
from engine.report.layout import SMALLEST_TEXT, text_width
from engine.report.printing.page import COLUMN_CM, POINTS_A_CM, TYPE_SIZE, points, wrapped
from engine.report.svg import svg_file, svg_text
from engine.report.text import shortened, visible
from engine.treebank.sentence import Edge, Sentence

Matrix = NDArray[np.float64]
SHADES = 80  # the cells of one shade are one path, so that 200 words stay light
TICK_LETTERS, TEXT_SIZE = 16, 13
GRID, LARGEST_CELL, SMALLEST_CELL, NARROWEST = 380, 44, SMALLEST_TEXT + 2, 300
LARGEST_PRINTED_CELL = 22
TITLE_ROOM, TICK_GAP, ROW, BAR = 2.2, 0.45, 1.4, 7  # in sizes of the type
_KEY_SQUARE = '<path d="M0 -.7h.7v.7h-.7z" fill="none" stroke="currentColor" stroke-width=".1"/>'
_KEY_DOT = '<circle cx=".35" cy="-.35" r=".3" fill="currentColor"/>'


def _shades(stops: dict[float, str]) -> list[str]:
    channels = zip(*(bytes.fromhex(colour[1:]) for colour in stops.values()), strict=True)
    shares = np.linspace(0, 1, SHADES + 1)
    mixed = np.column_stack([np.interp(shares, list(stops), channel) for channel in channels])
    return ["#" + bytes(colour).hex() for colour in mixed.round().astype(int).tolist()]


# Safe for colour-blind readers, and unlike the blue and orange of the arcs.
PURPLE_TO_GREEN = _shades({0: "#9970ab", 0.35: "#e7d4e8", 0.5: "#f7f7f7", 0.625: "#c9e9c3", 1: "#2f9150"})
# Darker is higher all along, so grey loses nothing.
LIGHT_TO_DARK = _shades({0: "#ffffd9", 0.25: "#c7e9b4", 0.5: "#41b6c4", 0.75: "#225ea8", 1: "#081d58"})


class _Look(NamedTuple):
    cell: float
    text: float  # the size of the type
    tick: float
    slants: bool  # the columns' words, which else stand upright
    shades: Sequence[str]
    ends: tuple[float, float]  # the scores of the first shade and the last
    blank: str  # the colour of a cell without a score


def heatmap_svg(
    sentence: Sentence,
    matrix: Matrix,
    score_name: str,
    edges: frozenset[Edge] = frozenset(),
    chosen: Edge | None = None,
    symmetric: bool = False,
    caption: str = "",
    directed: bool = False,
) -> str:
    """For the screen. Rows and columns go by position, so a word that stands twice has two of each."""
    grid = _Grid(sentence, matrix, score_name, edges, symmetric, caption, directed)
    reach = float(np.nanmax(np.abs(grid.matrix), initial=1e-6))
    cell = max(SMALLEST_CELL, min(LARGEST_CELL, GRID // len(sentence)))
    tick = min(TEXT_SIZE, cell - 2)
    look = _Look(cell, TEXT_SIZE, tick, cell >= 1.7 * tick, PURPLE_TO_GREEN, (-reach, reach), "#888")
    content, width, height = grid.drawn(look, NARROWEST, chosen)
    zoom = f' data-smallest-zoom="{ceil(100 * SMALLEST_TEXT / tick) / 100}"'
    return svg_file(ceil(width), ceil(height), "", grid.description, content, zoom)


def printed_heatmap(
    sentence: Sentence,
    matrix: Matrix,
    score_name: str,
    edges: frozenset[Edge] = frozenset(),
    symmetric: bool = False,
    caption: str = "",
    width_cm: float = COLUMN_CM,
    directed: bool = False,
) -> str:
    """Words without a score are left out."""
    grid = _Grid(sentence, matrix, score_name, edges, symmetric, caption, directed, only_scored=True)
    room = points(width_cm) - grid.margin(TYPE_SIZE, TYPE_SIZE) - 2
    cell = max(TYPE_SIZE, min(LARGEST_PRINTED_CELL, room / len(grid.words)))
    known = grid.matrix[np.isfinite(grid.matrix)].tolist() or [0]
    look = _Look(cell, TYPE_SIZE, TYPE_SIZE, False, LIGHT_TO_DARK, (min(known), max(known)), "none")
    content, width, height = grid.drawn(look, points(width_cm))
    if width > points(width_cm):
        log.warning(
            "With type of %s pt, a heatmap of %s words is %.1f cm wide, not %g.",
            *(TYPE_SIZE, len(grid.words), width / POINTS_A_CM, width_cm),
        )
    paper = f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>'
    return svg_file(round(width, 1), round(height, 1), "pt", grid.description, paper + content)


def heatmap_data(
    sentence: Sentence,
    matrix: Matrix,
    score_name: str,
    edges: frozenset[Edge],
    chosen: Edge | None,
    symmetric: bool,
    caption: str,
    directed: bool,
) -> dict[str, Any]:
    """What `assets/web/heatmap.js` draws and reads out."""
    return {
        "svg": heatmap_svg(sentence, matrix, score_name, edges, chosen, symmetric, caption, directed),
        "words": [visible(word) for word in sentence.words],
        "values": [[None if isnan(value) else value for value in row] for row in matrix.round(3).tolist()],
        "link": "–" if symmetric else "under" if directed else "with and without",
    }


class _Grid:
    def __init__(
        self,
        sentence: Sentence,
        matrix: Matrix,
        score_name: str,
        edges: frozenset[Edge],
        symmetric: bool,
        caption: str,
        directed: bool,
        only_scored: bool = False,
    ) -> None:
        self.sentence, self.score_name, self.edges = sentence, score_name, edges
        self.symmetric, self.caption = symmetric, caption
        self.axes = ("dependent", "head") if directed else ("target word", "hidden word")
        self.description = f"Heatmap of {score_name} for each pair of words in: {' '.join(sentence.words)}"
        matrix = np.where(np.eye(len(matrix), dtype=bool), np.nan, matrix)
        scored = np.flatnonzero(~(np.isnan(matrix) & np.isnan(matrix.T)).all(axis=0)).tolist()
        kept = scored if only_scored and scored else list(range(len(matrix)))
        self.matrix, self.rows = matrix[np.ix_(kept, kept)], {word: row for row, word in enumerate(kept)}
        self.words = [shortened(visible(sentence.words[word]), TICK_LETTERS) for word in kept]

    def margin(self, text: float, tick: float, slant: float = 1) -> float:
        """The room for the words and their axis's title."""
        return TITLE_ROOM * text + slant * max(text_width(word, tick) for word in self.words)

    def drawn(self, look: _Look, narrowest: float, chosen: Edge | None = None) -> tuple[str, float, float]:
        """With its width and height."""
        (cell, text, tick, slants, *_), size = look, len(self.words)
        angle, slant, shift = (45, 0.72, 2) if slants else (90, 1, tick / 3)
        middles, side, gap = (np.arange(size) + 0.5) * cell, cell * size, TICK_GAP * text
        places = list(zip(self.words, middles.tolist(), strict=True))
        margin, top = self.margin(text, tick), self.margin(text, tick, slant) + gap * slants
        reach = max(
            side, *(middle + slants * (slant * text_width(word, tick) + gap) for word, middle in places)
        )
        width = max(narrowest, margin + reach + 1)
        left = margin + (width - margin - reach) / 2
        ticks = "".join(
            svg_text(word, -gap, middle + tick / 3, tick, ' class="row" text-anchor="end"')
            + svg_text(
                word, 0, 0, tick, f' transform="translate({middle + shift:.1f} {-gap:.1f}) rotate(-{angle})"'
            )
            for word, middle in places
        )
        if not self.symmetric:
            ticks += svg_text(self.axes[1], side / 2, text - top, text, ' text-anchor="middle"')
            ticks += svg_text(
                self.axes[0], -side / 2, text - margin, text, ' text-anchor="middle" transform="rotate(-90)"'
            )
        marks = (
            _squares(self._marked(self.sentence.edges), 0.12, palette.PAPER, 0.22 * text / cell, "rim")
            + _squares(self._marked(self.sentence.edges), 0.12, palette.INK, 0.1 * text / cell, "reference")
            + _squares(self._marked([chosen] if chosen else []), 0, palette.HIGHLIGHT, 3.5 / cell, "chosen")
            + "".join(
                _dot(x + 0.5, y + 0.5, min(0.22, 0.37 * text / cell)) for y, x in self._marked(self.edges)
            )
        )
        foot, height = self._foot(look, width, top + side + gap)
        content = (
            f'<g transform="translate({left:.1f} {top:.1f})">{ticks}'
            f'<g class="grid" transform="scale({cell:g})">'
            f'<rect class="frame" width="{size}" height="{size}" fill="{look.blank}" fill-opacity="0.25"/>'
            f"{self._cells(look)}{marks}</g></g>{foot}"
        )
        return content, width, height

    def _cells(self, look: _Look) -> str:
        low, high = look.ends
        shades = np.round((self.matrix - low) / (high - low or 1) * SHADES).clip(0, SHADES)
        paths = []
        for shade in np.unique(shades[~np.isnan(shades)]):
            squares = "".join(f"M{x} {y}h1v1h-1z" for y, x in np.argwhere(shades == shade).tolist())
            paths.append(f'<path d="{squares}" fill="{look.shades[int(shade)]}"/>')
        return f'<g stroke="#fff" stroke-width="0.04">{"".join(paths)}</g>'

    def _marked(self, edges: Iterable[Edge]) -> list[Edge]:
        """Both cells of each edge, unless only one of them has a score."""
        shown = (
            (self.rows[low], self.rows[high])
            for low, high in sorted(edges)
            if {low, high} <= self.rows.keys()
        )
        cells = (cell for edge in shown for cell in (edge[::-1], edge))
        return [cell for cell in cells if not isnan(self.matrix[cell]) or isnan(self.matrix[cell[::-1]])]

    def _foot(self, look: _Look, width: float, y: float) -> tuple[str, float]:
        """The scale, the key beside or under it, and the caption; and where they end."""
        size, row = look.text, ROW * look.text
        y += size
        foot, x = _scale(self.score_name, look, y)
        key = {f"{self.sentence.noun} arc": _KEY_SQUARE} if self.sentence.edges else {}
        key |= {"model's arc": _KEY_DOT} if self.edges else {}
        widths = [text_width(meaning, size) + 1.7 * size for meaning in key]
        if key and x + sum(widths) > width:
            x, y = 1, y + row
        for (meaning, mark), room in zip(key.items(), widths, strict=True):
            foot += f'<g transform="translate({x:.1f} {y:.1f}) scale({size})">{mark}</g>'
            foot += svg_text(meaning, x + size, y, size)
            x += room
        for line in wrapped(self.caption, width - 2, size):
            y += row
            foot += svg_text(line, 1, y, size)
        return foot, y + row - size


def _scale(name: str, look: _Look, y: float) -> tuple[str, float]:
    """With where it ends."""
    (low, high), size = look.ends, look.text
    first, last = (f"{end:+z.3g}".replace("-", "−") for end in look.ends)
    left, length = text_width(f"{name}: {first} ", size) + 1, BAR * size
    shades = look.shades[::4]
    step = length / len(shades)
    bar = "".join(
        f'<rect x="{left + at * step:.1f}" y="{y - 0.85 * size:.1f}" width="{step + 0.3:.1f}" '
        f'height="{size}" fill="{shade}"/>'
        for at, shade in enumerate(shades)
    )
    if low < 0 < high and 0.04 < (zero := low / (low - high)) <= 0.5:  # where the bar is light
        bar += svg_text("0", left + zero * length, y, size, ' text-anchor="middle"', palette.INK)
    right = left + length + 0.4 * size
    ends = svg_text(f"{name}: {first}", 1, y, size) + svg_text(last, right, y, size)
    return bar + ends, right + text_width(last, size) + size


def _squares(cells: Iterable[Edge], inset: float, colour: str, width: float, name: str) -> str:
    side = 1 - 2 * inset
    path = "".join(f"M{x + inset:g} {y + inset:g}h{side:g}v{side:g}h-{side:g}z" for y, x in cells)
    return f'<path class="{name}" d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.3f}"/>'


def _dot(x: float, y: float, radius: float) -> str:
    """Its rim shows on a dark cell."""
    rim = f'stroke="{palette.PAPER}" stroke-width="{radius / 4:.3f}"'
    return f'<circle cx="{x}" cy="{y}" r="{radius:.3f}" fill="{palette.INK}" {rim}/>'
