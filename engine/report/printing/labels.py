"""Naming the dots of a chart so that no name hides another, or a dot."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from engine.report.layout import text_width
from engine.report.palette import GREY
from engine.report.printing.page import TYPE_SIZE

GAPS, ANGLES, DOT = (3, 8, 14, 22, 32), np.radians([0, 90, 45, -45, 180, -90, 135, -135]), 4


def place_labels(
    axes: Axes, labels: Sequence[tuple[str, float, float]], dots: Sequence[tuple[float, float]]
) -> None:
    """In their order, each at the nearest free place. One that had to move away gets a line."""
    scale = 72 / axes.figure.dpi
    frame = Bbox(axes.bbox.get_points() * scale)
    taken = [_box(axes.transData.transform(dot) * scale, DOT, DOT) for dot in dots]
    for text, x, y in labels:
        dot, size = (
            axes.transData.transform((x, y)) * scale,
            np.array([text_width(text, TYPE_SIZE), TYPE_SIZE]),
        )
        choices = []
        for gap in GAPS:
            for angle in ANGLES:
                way = np.array([np.cos(angle), np.sin(angle)])
                offset = gap * way + np.round(way) * size / 2
                box = _box(dot + offset, *size)
                outside = 4 - frame.count_contains(box.corners())
                choices.append((outside + box.count_overlaps(taken), gap, box, offset))
        _, gap, box, offset = min(choices, key=lambda choice: choice[:2])
        taken.append(box)
        line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.4, "shrinkA": 0, "shrinkB": 2}
        axes.annotate(
            text,
            (x, y),
            tuple(offset),
            textcoords="offset points",
            ha="center",
            va="center",
            arrowprops=line if gap > GAPS[0] else None,
            bbox={"pad": 0, "color": "none"},
        )


def _box(middle: np.ndarray, width: float, height: float) -> Bbox:
    return Bbox.from_bounds(middle[0] - width / 2, middle[1] - height / 2, width, height)
