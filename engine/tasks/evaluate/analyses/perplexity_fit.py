"""Does a model find more arcs in the sentences where it is surer of the words?"""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.report.tables import number
from engine.stats.estimate import quotient
from engine.stats.jackknife import jackknife, left_out_ratios
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import PAPER, Analysis
from engine.tasks.evaluate.analyses.common.uuas import sentence_scores

FEWEST_POINTS, POINTS_DRAWN = 3, 1000
NO_SPREAD = 1e-12


def perplexity_points(comparison: Comparison, name: str) -> pd.DataFrame:
    """The rows of `sentence_scores` that have both a UUAS and a perplexity."""
    table = sentence_scores(comparison, name)
    return table[np.isfinite(table["uuas"] + table["log_perplexity"])]


def perplexity_fit(comparison: Comparison) -> pd.DataFrame:
    """The least-squares line of a sentence's UUAS on its log pseudo-perplexity, for models that have one."""
    parts = []
    for name in comparison.chosen:
        points = perplexity_points(comparison, name)
        if len(points) < FEWEST_POINTS or points["log_perplexity"].nunique() < 2:
            continue
        x, y = points["log_perplexity"].to_numpy(), points["uuas"].to_numpy()
        each = np.ones((len(points), 1))
        means = left_out_ratios(np.column_stack([x, y, x * x, x * y, y * y]), each)
        mean_x, mean_y, mean_xx, mean_xy, mean_yy = np.hsplit(means, 5)
        spreads = np.stack([mean_xx - mean_x**2, mean_yy - mean_y**2])
        spread_x, spread_y = np.where(spreads < NO_SPREAD, 0, spreads)
        covariance = mean_xy - mean_x * mean_y
        slope = quotient(covariance, spread_x)
        columns = {"model": name, "sentences": len(points), "intercept": (mean_y - slope * mean_x)[0]}
        columns |= jackknife(slope, each).interval("slope")
        columns |= jackknife(quotient(covariance**2, spread_x * spread_y), each).interval("r_squared", 0, 1)
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    step = -(-len(comparison) // POINTS_DRAWN)
    parts = [perplexity_points(comparison, name)[::step] for name in table["model"]]
    points = pd.concat(parts, ignore_index=True)
    dots, lines = [], []
    for fit in table.to_dict("records"):
        name, rows = fit["model"], points[points["model"] == fit["model"]]
        x, colour = rows["log_perplexity"].to_numpy(), legend.colour(name)
        marker = {"color": colour, "symbol": legend.symbol(name), "size": 7, "opacity": 0.55}
        dot = go.Scatter(x=x, y=rows["uuas"], mode="markers", marker=marker, legendgroup=name)
        title = f"{legend.title(name)}, R² = {number(fit['r_squared'])}"
        dots.append(dot.update(legend.marks(rows[["uuas", "text"]]), name=title))
        ends = np.array([x.min(), x.max()])
        line = go.Scatter(x=ends, y=fit["intercept"] + fit["slope"] * ends, mode="lines", legendgroup=name)
        lines.append(line.update(line={"color": colour, "width": 3}, showlegend=False, hoverinfo="skip"))
    across = charts.axis("Log pseudo-perplexity (lower: the model is surer)")
    up = charts.axis("UUAS of the sentence")
    figure = charts.figure(dots + lines, xaxis=across, yaxis=up, showlegend=True)
    note = f" One sentence in {step} is drawn; the fit uses all." if step > 1 else ""
    return Chart(figure, points[["model", "sent_id"]], note)


def one_sentence(comparison: Comparison, name: str, sent_id: str) -> Focus:
    return replace(focus_on(comparison, name, "one sentence"), sent_id=sent_id)


ANALYSIS = Analysis(
    "UUAS against perplexity",
    "A dot is a sentence. A flat line and an R² near 0 mean that a surer model finds no more arcs.",
    perplexity_fit,
    chart,
    one_sentence,
    tab="Perplexity",
    citation=PAPER,
    needs=f"The fit needs a model that predicts words, and {FEWEST_POINTS} sentences with arcs.",
    compact=compact.columns("slope", "r_squared"),
)
