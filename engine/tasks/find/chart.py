"""The matches' scores beside their controls'."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import titles_of
from engine.report import charts
from engine.report.palette import GREY, model_colour
from engine.report.text import plotly_text
from engine.tasks.find.finding import Finding, Reading
from engine.tasks.find.search import Search
from engine.tasks.find.tables import control_means

TAIL = 0.01  # the share at each end that is gathered into the outermost bar
PANEL_HEIGHT = 170


def distributions(finding: Finding) -> go.Figure | None:
    """A panel for each model that has a match with controls."""
    sides = {r.spec: _weighted(finding.search, r) for r in finding.readings}
    sides = {spec: pair for spec, pair in sides.items() if len(pair[0])}
    if not sides:
        return None
    titles = titles_of(sides)
    traces, layout, shapes = list[charts.Trace](), {}, []
    for number, (spec, (matches, controls)) in enumerate(sides.items(), 1):
        edges, on = _bin_edges(matches, controls), "" if number == 1 else str(number)
        for name, table, colour in (
            ("Controls", controls, GREY),
            ("Matches", matches, model_colour(spec.name)),
        ):
            shares = np.histogram(table["score"].clip(edges[0], edges[-1]), edges, weights=table["weight"])[0]
            bars = {"type": "bar", "x": ((edges[1:] + edges[:-1]) / 2).tolist(), "y": shares.tolist()}
            hatch = {"shape": "/" if table is controls else "", "fgcolor": colour, "bgcolor": "rgba(0,0,0,0)"}
            bars |= {"marker": {"color": colour, "opacity": 0.6, "pattern": hatch}, "name": name}
            bars |= {"showlegend": number == 1, "legendgroup": name, "xaxis": f"x{on}", "yaxis": f"y{on}"}
            traces.append(bars | {"hovertemplate": f"{name}: %{{y:.1%}} near %{{x:.2f}}<extra></extra>"})
            rule = charts.upright_rule(float(table["score"] @ table["weight"]), f"x{on}")
            shapes.append(
                rule | {"yref": f"y{on} domain", "line": charts.DASHED | {"color": colour, "width": 2}}
            )
        layout[f"xaxis{on}"] = charts.axis(plotly_text(f"{spec.score_name} under {titles[spec.name]}"))
        layout[f"yaxis{on}"] = charts.axis("Share", tickformat=".0%")
    grid = {"rows": len(sides), "columns": 1, "pattern": "independent", "ygap": 0.45}
    height = 90 + PANEL_HEIGHT * len(sides)
    return charts.figure(traces, height, barmode="overlay", bargap=0.04, grid=grid, shapes=shapes, **layout)


def _weighted(found: Search, reading: Reading) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each match hands its weight to its own controls, so the two means are those of the table."""
    counted = ~np.isnan(reading.scores - control_means(found, reading))
    matches, controls = found.matches.assign(score=reading.scores)[counted], reading.controls.dropna()
    shares = matches["kind"].value_counts(normalize=True) / controls["kind"].value_counts()
    weights = controls["kind"].map(shares).fillna(0)
    return matches.assign(weight=1 / max(len(matches), 1)), controls.assign(weight=weights)


def _bin_edges(matches: pd.DataFrame, controls: pd.DataFrame) -> np.ndarray:
    ends = np.concatenate([table["score"].quantile([TAIL, 1 - TAIL]) for table in (matches, controls)])
    return np.histogram_bin_edges(ends, int(np.clip(2.5 * np.sqrt(len(matches)), 12, 50)))
