"""Conditions by model, and by region."""

import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import titles_of
from engine.report import charts
from engine.report.palette import CONDITIONS
from engine.report.text import plotly_text, shortened
from engine.tasks.stimuli.measures import Outcome
from engine.tasks.stimuli.tables import conditions, measure_title

SPREAD = 0.5  # of one condition's models, as a share of the room between two conditions
DODGE = 0.2  # of one region's conditions, so that their whiskers stay apart
DASHES = ("solid", "dash", "dot", "dashdot")
PANEL_HEIGHT = 240


def conditions_chart(outcome: Outcome, measure: str) -> go.Figure:
    """Dots, not bars, because a log-probability's zero is far away and means nothing here."""
    table = conditions(outcome).query("measure == @measure").drop(columns="measure")
    legend, count = charts.Legend(titles_of(outcome.models)), len(outcome.models)
    places, names = pd.factorize(table["condition"])
    traces = []
    for rank, spec in enumerate(outcome.models):
        is_own, colour = (table["model"] == spec.name).to_numpy(), legend.colour(spec.name)
        rows, offset = table[is_own], SPREAD * (rank - (count - 1) / 2) / count
        marker = {"color": colour, "symbol": charts.SYMBOLS[rank % len(charts.SYMBOLS)], "size": 12}
        dots = {"type": "scatter", "mode": "markers", "marker": marker, "name": legend.title(spec.name)}
        dots |= {"x": rows["mean"].tolist(), "y": (places[is_own] + offset).tolist()}
        traces.append(dots | {"error_x": charts.whiskers(rows, "mean", colour), **legend.marks(rows)})
    return charts.figure(
        traces,
        120 + len(names) * (30 + 14 * count),
        xaxis=charts.axis(f"{measure_title(measure)}, in nats", showgrid=True, zeroline=False),
        yaxis=charts.downward([plotly_text(shortened(name, 30)) for name in names]),
        showlegend=True,
    )


def regions_chart(outcome: Outcome, table: pd.DataFrame) -> go.Figure:
    """Mean surprisal by region, a line a condition, and a panel a model."""
    legend, regions = charts.Legend(titles_of(outcome.models)), outcome.stimuli.regions
    names, models = list(table["condition"].unique()), list(table["model"].unique())
    traces, axes = [], {}
    for panel, model in enumerate(models):
        number = str(panel + 1) if panel else ""
        for rank, name in enumerate(names):
            rows = table[(table["model"] == model) & (table["condition"] == name)]
            colour, offset = (
                CONDITIONS[rank % len(CONDITIONS)],
                DODGE * (rank - (len(names) - 1) / 2) / len(names),
            )
            trace = charts.line(rows, "mean", legend, colour, DASHES[rank % len(DASHES)])
            trace["marker"] = {
                "color": colour,
                "symbol": charts.SYMBOLS[rank % len(charts.SYMBOLS)],
                "size": 8,
            }
            trace |= {
                "x": [regions.index(region) + offset for region in rows["region"]],
                "yaxis": f"y{number}",
            }
            label = plotly_text(shortened(name, 30))
            traces.append(trace | {"name": label, "legendgroup": str(rank), "showlegend": not panel})
        top, share = 1 - panel / len(models), (1 if panel == len(models) - 1 else 0.9) / len(models)
        title = f"{legend.title(model)}<br>Surprisal, in nats"
        axes[f"yaxis{number}"] = charts.axis(title, domain=[max(top - share, 0), top], showgrid=True)
    ticks = [plotly_text(shortened(region, 20)) for region in regions]
    across = charts.axis("Region", ticks, anchor=f"y{number}", showgrid=False, zeroline=False)
    return charts.figure(traces, 110 + PANEL_HEIGHT * len(models), xaxis=across, showlegend=True, **axes)


def accuracy_chart(outcome: Outcome, table: pd.DataFrame) -> go.Figure:
    legend = charts.Legend(titles_of(outcome.models))
    return charts.bars(table, table["suite"], "accuracy", legend, ("", "Accuracy"), lying=True)
