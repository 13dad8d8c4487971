"""How long are the arcs that a model draws?"""

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.shares import pooled_share
from engine.tasks.evaluate.analyses.common.arcs import (
    LENGTH_NAMES,
    capped_length,
    gold_of_length,
    length_name,
)
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import PAPER, Analysis


def length_histogram(comparison: Comparison) -> pd.DataFrame:
    """The share of each length among the arcs of the gold trees and of each model."""
    tables = comparison.all_trees()
    count = max(capped_length(table).max() for table in tables.values())
    parts = []
    for name, table in tables.items():
        arcs = comparison.by_group(table, capped_length(table) - 1, count)
        columns = {"model": name, "length": np.arange(1, count + 1), "sentences": len(comparison)}
        shares = pooled_share("share", arcs, arcs.sum(axis=1, keepdims=True))
        parts.append(pd.DataFrame({**columns, "edges": arcs.sum(axis=0).astype(int), **shares}))
    return pd.concat(parts, ignore_index=True)


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    drawn = table[~table["model"].isin(legend.minor)]
    ticks, titles = drawn["length"].map(length_name), ("Arc length", "Share of all arcs")
    figure = charts.bars(drawn.query("edges > 0"), ticks, "share", legend, titles)
    return Chart(figure, table[["model", "length"]])


def edges_of_length(comparison: Comparison, name: str, length: int) -> Focus:
    if name == comparison.gold_name:
        return gold_of_length(comparison, comparison.chosen[0], length)
    edges = comparison.edges(name)
    what = f"its arcs of length {length_name(length)}"
    return focus_on(comparison, name, what, edges[capped_length(edges) == length])


ANALYSIS = Analysis(
    "Arc lengths",
    "How long the arcs are, right or wrong. A model whose first bar tops the {noun} trees' "
    "links neighbours too often.",
    length_histogram,
    chart,
    edges_of_length,
    tab="Histogram",
    citation=PAPER,
    compact=compact.by_model("share", "{length}", "Length", LENGTH_NAMES),
)
