"""A Plotly chart drawn again by matplotlib, since Plotly needs a browser to draw. Panels are stacked."""

from collections import defaultdict
from functools import partial
from typing import Any

import plotly.graph_objects as go
from matplotlib.artist import getp
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import is_color_like
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, MultipleLocator, PercentFormatter, StrMethodFormatter

from engine.errors import CpmiError
from engine.report.layout import text_width
from engine.report.palette import GREY
from engine.report.printing.canvas import drawn
from engine.report.printing.labels import place_labels
from engine.report.printing.page import COLUMN_CM, LINE, TYPE_SIZE, points, wrapped
from engine.report.printing.traces import TRACES, Panel
from engine.report.text import from_plotly

PLOT_HEIGHT, STACKED_PLOT_HEIGHT, AXIS_ROOM, BAR = 125, 105, 28, 4
NAMES_SHARE = 0.45  # of the width, at most, for the names of rows


def printed_chart(chart: go.Figure, width_cm: float = COLUMN_CM) -> str:
    if unknown := {trace.type for trace in chart.data} - set(TRACES):
        raise CpmiError(f"A figure for print can hold {', '.join(TRACES)} traces, but not {min(unknown)}.")
    if not chart.data:
        raise CpmiError("The figure is empty, so there is nothing to save.")
    width = points(width_cm)
    return drawn(width, partial(_draw, chart, width))


def _draw(chart: go.Figure, width: float, figure: Figure) -> float:
    layout, by_axes = chart.layout, defaultdict(list)
    for trace in chart.data:
        by_axes[trace.xaxis or "x", trace.yaxis or "y"].append(trace)
    grid = figure.add_gridspec(len(by_axes), 1)
    key: dict[str, list[Any]] = defaultdict(list)
    panels, heights, rooms = [], [], []
    for place, ((x, y), traces) in enumerate(by_axes.items()):
        across, up = (_axis_of(layout, name) for name in (x, y))
        rows = [_lines(text, NAMES_SHARE * width) for text in up.ticktext or ()]
        inner = width - (_widest(rows) + 6 if rows else AXIS_ROOM + 6)
        panel = Panel(figure.add_subplot(grid[place]), traces, layout, list(chart.data), inner)
        for trace in traces:
            if (handle := TRACES[trace.type](panel, trace)) is not None:
                key[trace.legendgroup or trace.name or ""].append(handle)
        for shape in layout.shapes:
            _rule(panel.axes, shape, x, y)
        row = max(LINE * _tallest(rows) + (2 if len(by_axes) == 1 else 0), BAR / panel.thinnest)
        heights.append(row * len(rows) or (PLOT_HEIGHT if len(by_axes) == 1 else STACKED_PLOT_HEIGHT))
        _axis(panel.axes.yaxis, up, rows, heights[-1])
        if any(other == x for other, _ in list(by_axes)[place + 1 :]):
            across = go.layout.XAxis(across, title="", ticktext=[""] * len(across.ticktext or ()))
        rooms.append(_level_axis(panel.axes, across, inner))
        panels.append(panel)
    _match_scales(layout, dict(zip(by_axes, panels, strict=True)))
    grid.set_height_ratios(heights)
    height = sum(heights) + sum(rooms) + _legend(figure, chart, key, width)
    if title := _lines(layout.title.text or "", width - AXIS_ROOM - 6):
        panels[0].axes.set_title(title, fontsize=TYPE_SIZE, fontweight="bold")
        height += 6 + LINE * _tallest([title])
    if any(panel.labels for panel in panels):
        figure.set_size_inches(width / 72, height / 72)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for panel in panels:
            place_labels(panel.axes, panel.labels, panel.dots)
    return height


def _axis_of(layout: go.Layout, name: str) -> Any:
    key = f"{name[0]}axis{name[1:]}"
    return layout[key] if key in layout else layout[key[:5]]


def _match_scales(layout: go.Layout, panels: dict[tuple[str, str], Panel]) -> None:
    """Panels that share an axis, or whose axes match on the screen, span the same values."""
    for side, limits in enumerate(("xlim", "ylim")):
        groups = defaultdict(list)
        for names, panel in panels.items():
            groups[_axis_of(layout, names[side]).matches or names[side]].append(panel.axes)
        for group in groups.values():
            spans = [getp(axes, limits) for axes in group]
            ends = min(map(min, spans)), max(map(max, spans))
            for axes in group:
                axes.set(**{limits: ends if spans[0][0] < spans[0][1] else ends[::-1]})


def _level_axis(axes: Axes, source: Any, length: float) -> float:
    """Returns the height that it needs. Names that do not fit side by side are turned."""
    texts = source.ticktext or ()
    names = [_lines(text, 90) for text in texts]
    each = length / max(len(names), 1)
    if _widest(names) > each - 2:
        names = [name.replace(" ", "\n") for name in names]
    turned = _widest(names) > each - 2
    if turned:
        names = [_lines(text.replace("<br>", " "), 90 if each > 2 * LINE else 150) for text in texts]
        axes.tick_params(axis="x", labelrotation=90)
    _axis(axes.xaxis, source, names, length)
    title = axes.get_xlabel()
    return 8 + (_widest(names) if turned else LINE * _tallest(names)) + LINE * len(title.splitlines())


def _axis(axis: Axis, source: Any, names: list[str], length: float) -> None:
    name = axis.axis_name  # type: ignore[attr-defined]
    axis.set_label_text(_lines(source.title.text or "", length))
    if source.type == "log":
        axis.axes.set(**{f"{name}scale": "log"})
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter("")
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        axis.set_major_locator(
            MaxNLocator(max(int(length / (26 if name == "x" else 18)), 3), steps=[1, 2, 2.5, 5, 10])
        )
    if source.tickvals is not None:
        axis.set_ticks(source.tickvals, names or None)
        axis.set_ticks([], minor=True)
    elif isinstance(source.dtick, int | float):
        axis.set_major_locator(MultipleLocator(source.dtick))
    if (source.tickformat or "").endswith("%"):
        axis.set_major_formatter(PercentFormatter(1, 0))
    if source.range:
        ends = [10**end for end in source.range] if source.type == "log" else source.range
        axis.axes.set(**{f"{name}lim": ends})
    elif names and source.type != "log":
        axis.axes.set(**{f"{name}lim": (min(source.tickvals) - 0.5, max(source.tickvals) + 0.5)})
    axis.grid(not names if source.showgrid is None else source.showgrid)


def _rule(axes: Axes, shape: Any, x: str, y: str) -> None:
    """One in a colour of its own is solid, so that grey tells it from the others."""
    colour = shape.line.color if is_color_like(shape.line.color) else GREY
    look: dict[str, Any] = {"color": colour, "linestyle": "--" if colour == GREY else "-", "linewidth": 0.9}
    if shape.type == "line" and shape.x0 == shape.x1 and (shape.xref or "x") == x:
        axes.axvline(shape.x0, **look)
    elif shape.type == "line" and shape.y0 == shape.y1 and (shape.yref or "y") == y:
        axes.axhline(shape.y0, **look)
        if text := shape.label.text:
            axes.text(0.5, shape.y0, text, ha="center", va="bottom", transform=axes.get_yaxis_transform())


def _legend(figure: Figure, chart: go.Figure, key: dict[str, list[Any]], width: float) -> float:
    """Returns its height."""
    named = {
        trace.legendgroup or trace.name: _lines(trace.name, width - 30)
        for trace in chart.data
        if trace.name and trace.showlegend is not False and (trace.legendgroup or trace.name) in key
    }
    shown = len(named) > 1 if chart.layout.showlegend is None else chart.layout.showlegend
    if not (shown and named):
        return 0
    names = list(named.values())
    columns = min(max(int(width / (_widest(names) + 27)), 1), len(names))
    handles: list[Any] = [tuple(key[each]) for each in named]  # a tuple's marks are drawn over each other
    figure.legend(handles, names, loc="outside upper center", ncols=columns)
    return 6 + -(-len(names) // columns) * (LINE * _tallest(names) + 1)


def _lines(text: str, width: float) -> str:
    return "\n".join(line for part in from_plotly(text).split("\n") for line in wrapped(part, width))


def _widest(names: list[str]) -> float:
    return max((text_width(line, TYPE_SIZE) for name in names for line in name.split("\n")), default=0)


def _tallest(names: list[str]) -> int:
    return max((name.count("\n") + 1 for name in names), default=1)
