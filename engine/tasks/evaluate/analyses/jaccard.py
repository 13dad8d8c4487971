"""How alike are the models' trees?"""

from itertools import combinations

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.shares import pooled_share
from engine.tasks.evaluate.analyses.common.arcs import shared_and_all
from engine.tasks.evaluate.analyses.common.focus import unshared
from engine.tasks.evaluate.analyses.common.record import PAPER, Analysis


def jaccard(comparison: Comparison) -> pd.DataFrame:
    """Shared edges over all edges, for each pair among the gold trees, the models and the baselines."""
    tables = comparison.all_trees()
    pairs = list(combinations(tables, 2))
    counts = [shared_and_all(comparison, tables[first], tables[second]) for first, second in pairs]
    shared, either = (np.column_stack(side) for side in zip(*counts, strict=True))
    return pd.DataFrame(pairs, columns=["model", "other"]).assign(
        sentences=len(comparison),
        shared_edges=shared.sum(axis=0),
        all_edges=either.sum(axis=0),
        **pooled_share("jaccard", shared, either),
    )


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    cells = pd.concat([table, table.rename(columns={"model": "other", "other": "model"})], ignore_index=True)
    rows, columns = (cells[side].map(legend.title) for side in ("model", "other"))
    return Chart(charts.heatmap(cells, rows, columns, "jaccard", legend, digits=2), cells[["model", "other"]])


ANALYSIS = Analysis(
    "Overlap",
    "The Jaccard index: arcs that two sets of trees share, over arcs in either. Darker is more alike.",
    jaccard,
    chart,
    unshared,
    tab="Overlap",
    citation=PAPER,
    pages=("models",),
    compact=compact.by_model("jaccard", "{other}", "Trees"),
)
