"""A score matrix as SVG, with the trees marked on it.

Plotly needs over half a second to redraw one on a laptop, which would hold up every switch on the page.
"""

from collections.abc import Iterable
from math import ceil, isnan
from textwrap import wrap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.report import palette
from engine.report.layout import SMALLEST_TEXT, text_width
from engine.report.svg import FONTS
from engine.report.text import visible, xml_text
from engine.treebank.sentence import Edge, Sentence

# Purple to green: safe for colour-blind readers, and unlike the blue and orange of the arcs.
_STOPS = {
    -1.0: (153, 112, 171),
    -0.3: (231, 212, 232),
    0.0: (247, 247, 247),
    0.25: (201, 233, 195),
    1.0: (47, 145, 80),
}
SHADES = 40  # on each side of 0; the cells of one shade are one path, so that 200 words stay light
TICK_LETTERS, TEXT_SIZE = 16, 13
GRID, LARGEST_CELL, SMALLEST_CELL = 380, 44, SMALLEST_TEXT + 2
SCALE_ROOM, KEY_ROOM, TITLE_ROOM, NOTE_ROOM = 76, 34, 22, 18


def heatmap_svg(
    sentence: Sentence,
    matrix: NDArray[np.float64],
    score_name: str,
    edges: frozenset[Edge] = frozenset(),
    chosen: Edge | None = None,
    symmetric: bool = False,
    caption: str = "",
) -> str:
    """Rows and columns go by position, so a word that stands twice has two of each."""
    size = len(sentence)
    matrix = np.where(np.eye(size, dtype=bool), np.nan, matrix)
    reach = float(np.nanmax(np.abs(matrix), initial=1e-6))
    words = [
        w if len(w) <= TICK_LETTERS else w[: TICK_LETTERS - 1] + "…" for w in map(visible, sentence.words)
    ]
    cell = max(SMALLEST_CELL, min(LARGEST_CELL, GRID // size))
    font, side = min(TEXT_SIZE, cell - 2), cell * size
    longest = max(text_width(word, font) for word in words)
    angle, rise, shift = (45, 0.72, 2) if cell >= 1.7 * font else (90, 1, font // 3)  # slanted ones need room
    left, top = round(TITLE_ROOM + longest + 8), round(TITLE_ROOM + rise * longest + 14)
    width, height = left + max(side, 200) + SCALE_ROOM, top + side + KEY_ROOM
    lines = wrap(caption, int((width - left) / text_width("n", TEXT_SIZE)))
    note = "".join(_text(line, 0, side + 22 + NOTE_ROOM * row) for row, line in enumerate(lines, 1))
    height += NOTE_ROOM * len(lines)
    ticks = "".join(
        _text(word, -6, middle + font / 3, f'class="row" text-anchor="end" font-size="{font}"')
        + _text(word, 0, 0, f'transform="translate({middle + shift} -6) rotate(-{angle})" font-size="{font}"')
        for word, middle in zip(words, (np.arange(size) + 0.5) * cell, strict=True)
    )
    titles = _text("hidden word", side / 2, TEXT_SIZE - top, 'text-anchor="middle"') + _text(
        "target word", -side / 2, TEXT_SIZE - left, 'text-anchor="middle" transform="rotate(-90)"'
    )
    marks = (
        _squares(_marked(sentence.edges, matrix), 0.12, palette.INK, 1.4 / cell, "reference")
        + _squares(_marked([chosen] if chosen else [], matrix), 0, palette.HIGHLIGHT, 3.5 / cell, "chosen")
        + "".join(
            f'<circle cx="{x + 0.5}" cy="{y + 0.5}" r="{min(0.2, 4.5 / cell):.3f}" fill="{palette.INK}"/>'
            for y, x in _marked(edges, matrix)
        )
    )
    label = xml_text(f"Heatmap of {score_name} for each pair of words in: {' '.join(sentence.words)}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{label}" font-family="{FONTS}" '
        f'data-smallest-zoom="{ceil(100 * SMALLEST_TEXT / font) / 100}" '
        f'font-size="{TEXT_SIZE}" color="{palette.INK}"><g transform="translate({left} {top})">'
        f'{ticks}{"" if symmetric else titles}<g class="grid" transform="scale({cell})">'
        f'<rect class="frame" width="{size}" height="{size}" fill="#888" fill-opacity="0.25"/>'
        f"{_cells(matrix / reach)}{marks}</g>{_scale(side + 16, min(side, 220), reach, score_name)}"
        f"{_key(side + 22, sentence, bool(edges))}{note}</g></svg>\n"
    )


def heatmap_data(
    sentence: Sentence,
    matrix: NDArray[np.float64],
    score_name: str,
    edges: frozenset[Edge],
    chosen: Edge | None,
    symmetric: bool,
    caption: str,
) -> dict[str, Any]:
    """What `assets/web/heatmap.js` draws and reads out."""
    return {
        "svg": heatmap_svg(sentence, matrix, score_name, edges, chosen, symmetric, caption),
        "words": [visible(word) for word in sentence.words],
        "values": [[None if isnan(value) else value for value in row] for row in matrix.round(3).tolist()],
        "link": "–" if symmetric else "with and without",
    }


def _colour(share: float) -> str:
    channels = (np.interp(share, list(_STOPS), channel) for channel in zip(*_STOPS.values(), strict=True))
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


_COLOURS = {shade: _colour(shade / SHADES) for shade in range(-SHADES, SHADES + 1)}


def _cells(shares: NDArray[np.float64]) -> str:
    shades = np.round(shares * SHADES)
    paths = []
    for shade in np.unique(shades[~np.isnan(shades)]):
        squares = "".join(f"M{x} {y}h1v1h-1z" for y, x in np.argwhere(shades == shade).tolist())
        paths.append(f'<path d="{squares}" fill="{_COLOURS[int(shade)]}"/>')
    return f'<g stroke="#fff" stroke-width="0.04">{"".join(paths)}</g>'


def _marked(edges: Iterable[Edge], matrix: NDArray[np.float64]) -> list[Edge]:
    """Both cells of each edge, unless only one of them has a score."""
    cells = (cell for edge in sorted(edges) for cell in (edge[::-1], edge))
    return [cell for cell in cells if not isnan(matrix[cell]) or isnan(matrix[cell[::-1]])]


def _squares(cells: Iterable[Edge], inset: float, colour: str, width: float, name: str) -> str:
    side = 1 - 2 * inset
    path = "".join(f"M{x + inset:g} {y + inset:g}h{side:g}v{side:g}h-{side:g}z" for y, x in cells)
    return f'<path class="{name}" d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.3f}"/>'


def _scale(x: float, height: float, reach: float, name: str) -> str:
    shades = range(SHADES, -SHADES - 1, -4)
    step = height / len(shades)
    bar = "".join(
        f'<rect x="{x}" y="{at * step:.1f}" width="12" height="{step + 0.5:.1f}" fill="{_COLOURS[shade]}"/>'
        for at, shade in enumerate(shades)
    )
    ends = ((f"+{reach:.2g}", 10), ("0", height / 2 + 4), (f"−{reach:.2g}", height - 1))
    return bar + "".join(_text(text, x + 16, y) for text, y in ends) + _text(name, x - 4, -8)


def _key(y: float, sentence: Sentence, has_model: bool) -> str:
    entries = [f"□ {sentence.noun} arc"] if sentence.edges else []
    entries += ["● model's arc"] if has_model else []
    return "".join(_text(entry, 115 * at, y) for at, entry in enumerate(entries))


def _text(text: str, x: float, y: float, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="currentColor" {attributes}>{xml_text(text)}</text>'
