"""Plotly figures from tidy tables. A mark's `customdata` is its row's index, so a click finds the row."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.report.layout import text_width
from engine.report.palette import GREY, HIGHEST, INK, LOWEST, UNSEEN, model_colour
from engine.report.tables import cell, heading, shown_columns
from engine.report.text import plotly_text, shortened
from engine.stats.significance import LEVEL, is_real

GOLD_COLOUR = "#b8860b"
HEIGHT = 365
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "star", "triangle-down", "x")
BASELINE_SYMBOLS = {"adjacent": "diamond", "random": "x", "lengthmatched": "circle", "frequency": "square"}
OUTLINE = {"color": INK, "width": 1}
DASHED = {"color": GREY, "dash": "dash", "width": 1.5}
FONT = {"size": 12}
FILLED_DOTS = f"A dot is filled where the difference is real: its p, corrected by Holm, is below {LEVEL}."
_OPEN_DOT = {"symbol": "circle-open", "line": {"width": 2}}
# Shares of a group's place. The baselines' marks stand beside the bars, so as not to take their clicks.
_BARS_ALONE, _BARS_BESIDE_MARKS, _MARKS_AT = 0.8, 0.62, 0.36
_TICKS_WIDTH, _DIGIT_WIDTH = 100, 7.5
_LONGEST_HOVER = 70


class Chart(NamedTuple):
    figure: go.Figure
    points: pd.DataFrame = pd.DataFrame()  # a row for each mark, which leads to its sentences
    note: str = ""  # follows the explanation


Trace = dict[str, Any]


@dataclass(frozen=True)
class Legend:
    """How a table's models are named and drawn."""

    titles: Mapping[str, str]
    noun: str = "gold"
    minor: Collection[str] = ()  # baselines that stand as small marks beside the others' bars

    def title(self, name: str) -> str:
        return plotly_text(self.titles.get(name, name))

    def colour(self, name: str) -> str:
        return GOLD_COLOUR if name == f"{self.noun} trees" else model_colour(name)

    def symbol(self, name: str) -> str:
        return BASELINE_SYMBOLS.get(name) or SYMBOLS[max(list(self.titles).index(name) - 1, 0) % len(SYMBOLS)]

    def marks(self, rows: pd.DataFrame) -> Trace:
        """What each mark says under the pointer, and the row it stands for."""
        columns = shown_columns(rows)
        headings = [heading(column, self.noun) for column in columns]

        def value(record: dict[Any, Any], column: str) -> str:
            if column in ("model", "other"):
                return self.title(record[column])
            return plotly_text(shortened(str(cell(record, column)), _LONGEST_HOVER))

        texts = [
            "<br>".join(
                f"{name}: <b>{value(record, c)}</b>" for name, c in zip(headings, columns, strict=True)
            )
            for record in rows.to_dict("records")
        ]
        return {"hovertext": texts, "hoverinfo": "text", "customdata": rows.index.tolist()}


def whiskers(rows: pd.DataFrame, column: str, colour: str = GREY) -> Trace | None:
    if f"{column}_low" not in rows:
        return None
    above, below = rows[f"{column}_high"] - rows[column], rows[column] - rows[f"{column}_low"]
    return {"array": list(above), "arrayminus": list(below), "color": colour, "thickness": 1.2, "width": 2}


def has_whiskers(chart: go.Figure) -> bool:
    return any(key in trace for trace in chart.to_dict()["data"] for key in ("error_x", "error_y"))


def figure(traces: Sequence[Trace], height: int = HEIGHT, **layout: Any) -> go.Figure:
    common = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 36, "b": 10},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "title": {"text": ""},
            "font": FONT,
        },
        "font": FONT,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "font": FONT},
        "dragmode": False,
    }
    return go.Figure(list(traces), common | layout)


def axis(title: str = "", ticks: Sequence[str] | None = None, **more: Any) -> dict[str, Any]:
    """Named ticks stand at 0, 1, 2…, as a category axis would merge repeated names."""
    named = {} if ticks is None else {"tickvals": list(range(len(ticks))), "ticktext": list(ticks)}
    return {
        "title": {"text": title},
        "automargin": True,
        "fixedrange": True,
        "tickfont": FONT,
        **named,
        **more,
    }


def downward(ticks: Sequence[str]) -> dict[str, Any]:
    return axis(ticks=ticks, range=[len(ticks) - 0.5, -0.5], showgrid=False, zeroline=False)


def bars(
    table: pd.DataFrame,
    groups: pd.Series,
    value: str,
    legend: Legend,
    titles: tuple[str, str],
    lying: bool = False,
) -> go.Figure:
    """A bar for each model in each group. `titles` are those of the groups' axis and the values' axis."""
    places, ticks = pd.factorize(groups)
    along, up = ("y", "x") if lying else ("x", "y")
    majors = [name for name in table["model"].unique() if name not in legend.minor]
    has_marks = len(majors) < table["model"].nunique()
    width = (_BARS_BESIDE_MARKS if has_marks else _BARS_ALONE) / max(len(majors), 1)
    shifts = {name: (place + 0.5) * width - _BARS_ALONE / 2 for place, name in enumerate(majors)}
    traces = []
    for name, rows in table.groupby("model", sort=False):
        name, colour = str(name), legend.colour(str(name))
        at = places[groups.index.get_indexer(rows.index)] + shifts.get(name, _MARKS_AT if majors else 0)
        trace = {"name": legend.title(name), along: at.tolist()}
        trace |= {up: rows[value].tolist(), **legend.marks(rows)}
        if name in legend.minor:
            marker = {"color": colour, "symbol": legend.symbol(name), "size": 9, "line": OUTLINE}
            trace |= {"type": "scatter", "mode": "markers", "marker": marker, "cliponaxis": False}
        else:
            trace |= {"type": "bar", "orientation": "h" if lying else "v", "width": width}
            trace |= {"marker": {"color": colour, "opacity": 0.6}, f"error_{up}": whiskers(rows, value)}
        traces.append(trace)
    names = [plotly_text(shortened(tick, _LONGEST_HOVER)) for tick in ticks]
    axes = {f"{along}axis": downward(names) if lying else axis(titles[0], names)}
    axes[f"{up}axis"] = axis(titles[1], showgrid=True, rangemode="tozero")
    height = 100 + (17 + 10 * len(majors)) * len(ticks) if lying else HEIGHT
    return figure(traces, height, showlegend=True, barmode="overlay", hoverdistance=1, **axes)


def intervals(
    table: pd.DataFrame, ticks: Sequence[str], value: str, legend: Legend, title: str, rule: float
) -> go.Figure:
    """A dot with its interval for each row, and a line at `rule`. See `FILLED_DOTS` for contrasts."""
    is_filled = is_real(table["p_holm"]) if "p_holm" in table else np.ones(len(table), bool)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": rows[value].tolist(),
            "y": np.flatnonzero(kept).tolist(),
            "error_x": whiskers(rows, value),
            "marker": {"color": [legend.colour(name) for name in rows["model"]], "size": 13} | look,
            **legend.marks(rows),
        }
        for kept, look in ((is_filled, {}), (~is_filled, _OPEN_DOT))
        if len(rows := table[kept])
    ]
    return figure(
        traces,
        100 + 28 * len(table),
        showlegend=False,
        xaxis=axis(title, showgrid=True, zeroline=False),
        yaxis=downward(ticks),
        shapes=[upright_rule(rule)],
    )


def line(rows: pd.DataFrame, value: str, legend: Legend, colour: str = GREY, dash: str = "solid") -> Trace:
    """Joined dots with their intervals."""
    trace = {"type": "scatter", "mode": "lines+markers", "line": {"color": colour, "dash": dash}}
    return trace | {"y": rows[value].tolist(), "error_y": whiskers(rows, value, colour), **legend.marks(rows)}


def upright_rule(x: float, on: str = "x") -> dict[str, Any]:
    return {"type": "line", "xref": on, "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": DASHED}


def level_rule(y: float) -> dict[str, Any]:
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": DASHED}


def adjacent_rule(table: pd.DataFrame, label_anchor: str = "bottom") -> dict[str, Any]:
    """The adjacent baseline's UUAS, for a table whose rows all have the same sentences."""
    label = {"text": "adjacent baseline", "textposition": "middle", "font_color": GREY}
    adjacent = table["uuas"].iloc[0] - table["margin"].iloc[0]
    return level_rule(adjacent) | {"label": label | {"yanchor": label_anchor}}


def heatmap(
    table: pd.DataFrame, rows: pd.Series, columns: pd.Series, value: str, legend: Legend, digits: int = 3
) -> go.Figure:
    """`rows` and `columns` hold each cell's ticks, already escaped."""
    (y, row_names), (x, column_names) = pd.factorize(rows), pd.factorize(columns)
    if set(row_names) == set(column_names):
        x, column_names = row_names.get_indexer(pd.Index(columns)), row_names
    grid = table.assign(x=x, y=y).pivot(index="y", columns="x", values=value)
    # A click on a heatmap selects nothing, so each cell is covered by an unseen bar.
    cover = {"type": "bar", "x": x.tolist(), "base": (y - 0.5).tolist(), "y": [1] * len(table), "width": 1}
    cells = {
        "type": "heatmap",
        "z": grid.to_numpy().tolist(),
        "text": grid.map(lambda number: "" if pd.isna(number) else f"{number:.{digits}f}")
        .to_numpy()
        .tolist(),
        "texttemplate": "%{text}",
        "colorscale": [[0, LOWEST], [1, HIGHEST]],
        "textfont": {"color": INK, **FONT},
        "showscale": False,
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    # On a narrow screen the columns' names stand upright, and need their length in height.
    longest = max(len(line) for name in column_names for line in name.split("<br>"))
    words = [re.split(" |(?<=[a-z]-)(?=[a-z])", name) for name in column_names]
    widest_word = max(text_width(word, FONT["size"]) for name in words for word in name)
    column_width = max(_DIGIT_WIDTH * (digits + 2), widest_word + _DIGIT_WIDTH)
    return figure(
        [cells, cover | {"marker": {"color": UNSEEN, "line": {"width": 0}}, **legend.marks(table)}],
        80 + 6 * longest + 36 * len(row_names),
        xaxis=axis(
            ticks=["<br>".join(name) for name in words],
            side="top",
            showgrid=False,
            zeroline=False,
            autotickangles=[0, 90],
        ),
        yaxis=downward([name.replace(" ", "<br>", 1) for name in row_names]),
        barmode="overlay",
        showlegend=False,
        meta={"least_width": round(_TICKS_WIDTH + column_width * len(column_names))},
    )


def least_width(chart: go.Figure) -> int:
    """In pixels. On a narrower screen its labels would run together, so a page lets it scroll."""
    return (chart.layout.meta or {}).get("least_width", 0)
