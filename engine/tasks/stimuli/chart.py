"""Conditions by model."""

import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import titles_of
from engine.report import charts
from engine.report.text import plotly_text, shortened
from engine.tasks.stimuli.measures import Outcome
from engine.tasks.stimuli.tables import conditions, measure_title

SPREAD = 0.5  # of one condition's models, as a share of the room between two conditions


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
