"""Are long arcs found as often as short ones?"""

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.tasks.evaluate.analyses.common.arcs import (
    LENGTH_NAMES,
    capped_length,
    gold_of_length,
    length_name,
    recall,
)
from engine.tasks.evaluate.analyses.common.record import PAPER, Analysis


def recall_by_length(comparison: Comparison) -> pd.DataFrame:
    gold = comparison.gold
    groups, lengths = pd.factorize(capped_length(gold), sort=True)
    return recall(comparison, np.ones(len(gold), bool), groups, {"length": lengths})


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    titles = (f"Length of the {legend.noun} arc (number of arcs)", "Recall")
    ticks = table["length"].map(length_name) + table["gold_edges"].map(" ({:,})".format)
    return Chart(charts.bars(table, ticks, "recall", legend, titles), table[["model", "length"]])


ANALYSIS = Analysis(
    "Recall by arc length",
    "The share of {noun} arcs of each length that were found. The random baselines' marks show what "
    "chance gives.",
    recall_by_length,
    chart,
    gold_of_length,
    tab="Length",
    citation=PAPER,
    compact=compact.by_model("recall", "{length}", "Length", LENGTH_NAMES),
)
