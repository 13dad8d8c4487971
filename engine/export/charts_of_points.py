"""The charts that are made of points and lines."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from engine.export.charts import Legend, Trace, axis, downward, figure, upright_rule, whiskers
from engine.export.palette import GREY, model_colour
from engine.export.tables import number

PUBLISHED_MODEL = "mbert"


def scatter_with_fits(points: pd.DataFrame, fits: pd.DataFrame, legend: Legend) -> go.Figure:
    dots, lines = [], []
    for fit in fits.to_dict("records"):
        name, rows = fit["model"], points[points["model"] == fit["model"]]
        colour, ends = legend.colour(name), [rows["log_perplexity"].min(), rows["log_perplexity"].max()]
        dots.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"{legend.title(name)}, R² = {number(fit['r_squared'])}",
                "legendgroup": name,
                "x": rows["log_perplexity"].to_numpy(),
                "y": rows["uuas"].to_numpy(),
                "marker": {"color": colour, "symbol": legend.symbol(name), "size": 7, "opacity": 0.55},
                **legend.marks(rows[["uuas", "text"]]),
            }
        )
        line = {"x": ends, "y": [fit["intercept"] + fit["slope"] * end for end in ends], "legendgroup": name}
        lines.append(
            {"type": "scatter", "mode": "lines", "line": {"color": colour, "width": 3}, **line}
            | {"showlegend": False, "hoverinfo": "skip"}
        )
    x, y = axis("Log pseudo-perplexity (lower: the model is surer)"), axis("UUAS of the sentence")
    return figure(dots + lines, xaxis=x, yaxis=y, showlegend=True)


def distance_lines(points: pd.DataFrame, legend: Legend, title: str) -> go.Figure:
    """`points` has a row for each model, kind of pair and distance."""
    traces = []
    for (name, kind), rows in points.groupby(["model", "kind"], sort=False):
        name, is_other = str(name), kind == "other"
        colour, symbol = legend.colour(name), legend.symbol(name) + "-open" * is_other
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": f"{legend.title(name)}: {kind} pairs",
                "x": rows["distance"].tolist(),
                "y": rows["mean"].tolist(),
                "error_y": whiskers(rows, "mean", colour),
                "line": {"color": colour, "dash": "dot" if is_other else "solid"},
                "marker": {"symbol": symbol, "size": 9},
                **legend.marks(rows),
            }
        )
    return figure(traces, xaxis=axis("Distance in words", dtick=1), yaxis=axis(title))


def checkpoint_lines(table: pd.DataFrame, legend: Legend) -> go.Figure:
    def line(column: str, panel: str) -> Trace:
        return {
            "type": "scatter",
            "mode": "lines+markers",
            "y": table[column].tolist(),
            "error_y": whiskers(table, column),
            "yaxis": panel,
            "line": {"color": GREY},
            "marker": {"color": [legend.colour(name) for name in table["model"]], "size": 12},
            **legend.marks(table),
        }

    adjacent = table["uuas"].iloc[0] - table["margin"].iloc[0]
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": adjacent, "y1": adjacent}
    label = {
        "text": "adjacent baseline",
        "textposition": "middle",
        "yanchor": "bottom",
        "font": {"color": GREY},
    }
    return figure(
        [line("uuas", "y"), line("perplexity", "y2")],
        xaxis=axis(ticks=[legend.title(name) for name in table["model"]], anchor="y2"),
        yaxis=axis("UUAS", domain=[0.54, 1]),
        yaxis2=axis("Pseudo-perplexity", domain=[0, 0.46], type="log", minorloglabels="complete"),
        shapes=[rule | {"line": {"color": GREY, "dash": "dash", "width": 1.5}, "label": label}],
        showlegend=False,
    )


def language_panels(table: pd.DataFrame, ticks: Sequence[str], model: str, legend: Legend) -> go.Figure:
    """UUAS as published, UUAS as measured here if there is any, and both margins over adjacent."""
    theirs = table[["language", *(column for column in table if str(column).startswith("published"))]]
    ours = table.drop(columns=theirs.columns[1:]).dropna(subset=table.columns.intersection(["uuas"]))
    looks = {
        "adjacent": (
            "Adjacent baseline",
            {"color": model_colour("adjacent"), "symbol": "diamond", "size": 8},
        ),
        "random": ("Random baseline", {"color": model_colour("random"), "symbol": "x", "size": 7}),
        "published": (
            "Multilingual BERT, published",
            {
                "color": model_colour(PUBLISHED_MODEL),
                "symbol": "square-open",
                "size": 10,
                "line": {"width": 2},
            },
        ),
        "ours": (f"{legend.title(model)}, ours", {"color": legend.colour(model), "size": 10}),
    }
    panels = {
        "UUAS, published": (
            theirs,
            {"random": "published_random", "adjacent": "published_adjacent", "published": "published_uuas"},
        ),
        "UUAS, ours": (ours, {"random": "random", "adjacent": "adjacent", "ours": "uuas"}),
        "Margin over adjacent": (table, {"published": "published_margin", "ours": "margin"}),
    }
    if "uuas" not in table:
        del panels["UUAS, ours"]
    traces, axes, named = [], {}, set()
    for place, (title, (rows, columns)) in enumerate(panels.items()):
        suffix = str(place + 1) if place else ""
        domain = [place / len(panels) + 0.015, (place + 1) / len(panels) - 0.015]
        shared = {"matches": "x"} if title == "UUAS, ours" else {}
        axes[f"xaxis{suffix}"] = axis(
            title, domain=domain, showgrid=True, zeroline=False, anchor="y", **shared
        )
        for look, column in columns.items():
            if column in rows:
                trace: Trace = {
                    "type": "scatter",
                    "mode": "markers",
                    "xaxis": f"x{suffix}",
                    "name": looks[look][0],
                }
                trace |= {"x": rows[column].tolist(), "y": rows.index.tolist(), "marker": looks[look][1]}
                marks = legend.marks(theirs if column.startswith("published") else ours.reindex(rows.index))
                traces.append(
                    trace
                    | marks
                    | {
                        "error_x": whiskers(rows, column),
                        "legendgroup": look,
                        "showlegend": look not in named,
                    }
                )
                named.add(look)
    yaxis = downward(ticks) | {"showgrid": True}
    return figure(
        traces, 90 + 20 * len(table), yaxis=yaxis, shapes=[upright_rule(0, f"x{len(panels)}")], **axes
    )
