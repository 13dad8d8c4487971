"""Plotly's traces in matplotlib. What a screen tells apart by colour gets a pattern or a dash as well."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, is_color_like, to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from engine.errors import CpmiError
from engine.report.layout import text_width
from engine.report.palette import GREY, HIGHEST, INK, LOWEST, UNSEEN
from engine.report.printing.page import TYPE_SIZE
from engine.report.text import from_plotly

HATCHES = ("", "/////", "xxxxx", ".....", "\\\\\\\\\\", "+++++", "ooo", "|||||", "-----", "***")
DASHES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)))
MARKERS = {
    "square": "s",
    "diamond": "D",
    "triangle-up": "^",
    "triangle-down": "v",
    "cross": "P",
    "star": "*",
    "x": "X",
}
_STYLES = {"solid": "-", "dot": ":", "dash": "--", "dashdot": "-."}
POINTS_A_PIXEL = 0.45
Floats = NDArray[np.float64]


@dataclass
class Panel:
    axes: Axes
    traces: list[Any]
    layout: Any
    all_traces: list[Any]  # of the whole chart
    width: float
    labels: list[tuple[str, float, float]] = field(default_factory=list)  # placed once the size is known
    dots: list[tuple[float, float]] = field(default_factory=list)
    thinnest: float = 1  # of its bars, as a share of a row
    stacks: dict[float, float] = field(default_factory=dict)

    @property
    def beside(self) -> list[Any]:
        """The traces that share each place on the axis between them."""
        overlaid = self.layout.barmode in ("stack", "overlay")
        return [] if overlaid else [trace for trace in self.traces if trace.type in ("bar", "histogram")]

    def rank(self, trace: Any, is_alike: Callable[[Any], bool]) -> int:
        groups = [each.legendgroup or id(each) for each in self.all_traces if is_alike(each)]
        return list(dict.fromkeys(groups)).index(trace.legendgroup or id(trace))


def _bar(panel: Panel, trace: Any) -> Any:
    if trace.marker.color == UNSEEN:
        return None
    x, y = _places(trace)
    lying = trace.orientation == "h"
    places, lengths = (y, x) if lying else (x, y)
    steps = np.diff(np.unique(places))
    room = steps.min() if len(steps) and not panel.beside else 0.8  # overlaid bars are a histogram's
    return _bars(panel, trace, places, lengths, trace.width or room, lying)


def _histogram(panel: Panel, trace: Any) -> Any:
    pooled = np.concatenate([_floats(each.x) for each in panel.traces if each.type == "histogram"])
    automatic = np.histogram_bin_edges(pooled[np.isfinite(pooled)], 20)
    size = trace.xbins.size or automatic[1] - automatic[0]
    start = automatic[0] if trace.xbins.start is None else trace.xbins.start
    values = _floats(trace.x)
    bins, counts = np.unique((values[np.isfinite(values)] - start) // size, return_counts=True)
    heights = counts / counts.sum() if trace.histnorm == "probability" else counts
    return _bars(panel, trace, start + (bins + 0.5) * size, heights, size, False)


def _bars(panel: Panel, trace: Any, places: Floats, lengths: NDArray, room: float, lying: bool) -> Any:
    beside = [id(each) for each in panel.beside] or [id(trace)]
    thickness = room / len(beside)
    middles = places + (beside.index(id(trace)) + 0.5) * thickness - room / 2
    panel.thinnest = min(panel.thinnest, thickness)
    bases = np.array([panel.stacks.get(place, 0) for place in places])
    if panel.layout.barmode == "stack":
        panel.stacks.update(zip(places, bases + lengths, strict=True))
    rank = panel.rank(trace, lambda each: each.type == trace.type)
    look: dict[str, Any] = {"edgecolor": INK, "hatch": HATCHES[rank % len(HATCHES)], "linewidth": 0.4}
    fills = [0.45 + 0.55 * np.array(to_rgb(colour)) for colour in _colours(trace.marker.color, rank)]
    alpha = 0.6 if panel.layout.barmode == "overlay" and not getattr(trace, "width", None) else None
    draw = panel.axes.barh if lying else panel.axes.bar
    draw(middles, lengths, thickness, bases, color=fills, alpha=alpha, **look)
    x, y = (lengths, middles) if lying else (middles, lengths)
    _whiskers(panel.axes, trace, x, y, INK)
    return Patch(facecolor=fills[0], **look)


def _scatter(panel: Panel, trace: Any) -> Any:
    (x, y), mode, marker = _places(trace), trace.mode or "lines+markers", trace.marker
    rank = panel.rank(trace, lambda each: each.type == "scatter")
    colours = _colours(marker.color or trace.line.color, rank)
    symbol = marker.symbol if isinstance(marker.symbol, str) else "circle"
    handle: dict[str, Any] = {"linestyle": "", "color": _colours(trace.line.color or colours[0], rank)[0]}
    _whiskers(panel.axes, trace, x, y, GREY)
    if "lines" in mode:
        own = DASHES[rank % len(DASHES)] if mode == "lines" else "-"
        handle |= {"linestyle": _STYLES.get(trace.line.dash, own), "linewidth": 1.1}
        panel.axes.plot(x, y, zorder=4 if mode == "lines" else 2, **handle)
    if "markers" in mode and marker.color != UNSEEN:
        shape, is_open = MARKERS.get(symbol.removesuffix("-open"), "o"), symbol.endswith("-open")
        sizes = POINTS_A_PIXEL * _floats(9 if marker.size is None else marker.size)
        fills, rims = (["none"], colours) if is_open else (colours, [INK])
        rim = 0.8 if is_open else 0.3
        look: dict[str, Any] = {"marker": shape, "alpha": marker.opacity, "zorder": 3, "clip_on": False}
        panel.axes.scatter(x, y, sizes**2, facecolors=fills, edgecolors=rims, linewidths=rim, **look)
        panel.dots += zip(x, y, strict=True)
        handle |= {"marker": shape, "ms": 4, "mfc": fills[0], "mec": rims[0], "mew": rim}
    if "text" in mode:
        panel.labels += [(from_plotly(t), *at) for t, *at in zip(trace.text, x, y, strict=True) if t]  # type: ignore[misc]
    return Line2D([], [], **handle)


def _heatmap(panel: Panel, trace: Any) -> None:
    values = np.ma.masked_invalid(_floats(trace.z))
    rows, columns = values.shape
    shades = LinearSegmentedColormap.from_list("", [LOWEST, HIGHEST])
    mesh = panel.axes.pcolormesh(range(columns), range(rows), values, cmap=shades, edgecolor="white", lw=0.8)
    panel.axes.spines[:].set_visible(False)
    panel.axes.tick_params(length=0)
    texts = np.ndenumerate(np.array(() if trace.text is None else trace.text))
    cells = {place: str(text).removeprefix("0") for place, text in texts if text}
    if cells and max(text_width(text, TYPE_SIZE) for text in cells.values()) < panel.width / columns:
        for (row, column), text in cells.items():
            panel.axes.text(column, row, text, ha="center", va="center")
    else:
        scale = panel.axes.figure.colorbar(mesh)
        scale.solids.set_rasterized(False)  # type: ignore[union-attr]


def _whiskers(axes: Axes, trace: Any, x: Floats, y: Floats, colour: str) -> None:
    for name, error in (("xerr", trace.error_x), ("yerr", trace.error_y)):
        if error.array is not None:
            below = error.array if error.arrayminus is None else error.arrayminus
            reach: dict[str, Any] = {name: np.maximum(np.nan_to_num(_floats([below, error.array])), 0)}
            axes.errorbar(x, y, fmt="none", ecolor=colour, elinewidth=0.6, **reach)


def _places(trace: Any) -> tuple[Floats, Floats]:
    """Plotly counts from 0 along an axis that has no values."""
    count = len(trace.y if trace.x is None else trace.x)
    x, y = (_floats(range(count) if values is None else values) for values in (trace.x, trace.y))
    return x, y


def _floats(values: Any) -> Floats:
    try:
        return np.array(values, np.float64)
    except (ValueError, TypeError) as error:
        raise CpmiError("A figure for print needs numbers on its axes; give names as tick text.") from error


def _colours(given: Any, rank: int) -> list[str]:
    several = list(given) if isinstance(given, list | tuple) and given else [given]
    return [colour if is_color_like(colour) else f"C{rank}" for colour in several]


# Each draws a trace, and returns what stands for it in the legend.
TRACES: dict[str, Callable[[Panel, Any], Any]] = {
    "bar": _bar,
    "scatter": _scatter,
    "histogram": _histogram,
    "heatmap": _heatmap,
}
