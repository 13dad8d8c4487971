"""A score matrix for print. Darker is higher all along the scale, so grey loses nothing."""

from collections.abc import Collection

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from engine.errors import log
from engine.report.charts import shortened
from engine.report.heatmap import TICK_LETTERS
from engine.report.layout import text_width
from engine.report.printing.canvas import drawn
from engine.report.printing.page import COLUMN_CM, LINE, POINTS_A_CM, TYPE_SIZE, points, wrapped
from engine.report.text import storable, visible
from engine.treebank.sentence import Edge, Sentence

AXIS_ROOM, KEY_ROOM, LARGEST_CELL = 18, 44, 22


def printed_heatmap(
    sentence: Sentence,
    matrix: NDArray[np.float64],
    score_name: str,
    edges: Collection[Edge] = (),
    symmetric: bool = False,
    caption: str = "",
    width_cm: float = COLUMN_CM,
) -> str:
    """Words without a score are left out."""
    known = ~np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)
    kept = np.flatnonzero(known.any(axis=0) | known.any(axis=1)).tolist() or list(range(len(matrix)))
    values = np.ma.masked_array(matrix, ~known)[np.ix_(kept, kept)]
    words = [storable(shortened(visible(sentence.words[word]), TICK_LETTERS)) for word in kept]
    margin = AXIS_ROOM + max(text_width(word, TYPE_SIZE) for word in words)
    width = max(points(width_cm), margin + TYPE_SIZE * len(kept) + 2)
    if width > points(width_cm):
        log.warning(
            "With type of %s pt, a heatmap of %s words is %.1f cm wide, not %g.",
            *(TYPE_SIZE, len(kept), width / POINTS_A_CM, width_cm),
        )
    side = min(width - margin - 2, LARGEST_CELL * len(kept))
    lines = wrapped(caption, width - 2, TYPE_SIZE)
    foot = KEY_ROOM + LINE * len(lines)
    cell, height = side / len(kept), margin + side + foot

    def draw(figure: Figure) -> float:
        figure.set_layout_engine("none")
        left = (width - side + margin - 2) / 2
        axes = figure.add_axes((left / width, foot / height, side / width, side / height))
        places = np.arange(len(kept))
        mesh = axes.pcolormesh(places, places, values, cmap="YlGnBu", edgecolor="white", linewidth=0.3)
        axes.set_xticks(places, words, rotation=90)
        axes.set_yticks(places, words)
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
        if not symmetric:
            figure.text((left + side / 2) / width, 1 - 2 / height, "hidden word", ha="center", va="top")
            at = ((left - margin + 2) / width, (foot + side / 2) / height)
            figure.text(*at, "target word", rotation=90, va="center")
        key = []
        for name, pairs, look in (
            (f"{sentence.noun} arc", sentence.edges, {"marker": "s", "ms": 0.7 * cell, "mfc": "none"}),
            ("model's arc", edges, {"marker": "o", "ms": min(0.35 * cell, 4), "mfc": "black"}),
        ):
            cells = [(a, b) for pair in sorted(pairs) for a, b in (pair, pair[::-1]) if known[a, b]]
            x, y = [kept.index(b) for _, b in cells], [kept.index(a) for a, _ in cells]
            for colour, thickness in (("white", 1.7), ("black", 0.6)):  # seen on dark cells and on light
                axes.plot(x, y, linestyle="", mec=colour, mew=thickness, **look)  # type: ignore[arg-type]
            if cells:
                small = look | {"ms": min(float(look["ms"]), 6)}  # type: ignore[arg-type]
                key.append(Line2D([], [], linestyle="", mec="black", mew=0.6, label=name, **small))  # type: ignore[arg-type]
        bar = figure.add_axes((0.06, (foot - 2 * LINE) / height, 0.5, 6 / height))
        scale = figure.colorbar(mesh, bar, orientation="horizontal", label=score_name)
        scale.solids.set_rasterized(False)  # type: ignore[union-attr]
        scale.solids.set_edgecolor("face")  # type: ignore[union-attr]
        figure.legend(handles=key, loc="center right", bbox_to_anchor=(1, (foot - KEY_ROOM / 2) / height))
        for row, line in enumerate(reversed(lines)):
            figure.text(1 / width, (2.5 + LINE * row) / height, storable(line))
        return height

    return drawn(width, draw)
