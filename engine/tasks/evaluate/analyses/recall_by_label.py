"""Which relations are found?"""

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import is_blank
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.tasks.evaluate.analyses.common.arcs import recall
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import PAPER, Analysis

LABELS_DRAWN = 20


def recall_by_label(comparison: Comparison, far_only: bool = False) -> pd.DataFrame:
    """The commonest label first. `far_only` leaves out the arcs between neighbours. Empty without labels."""
    kept = comparison.gold["length"].to_numpy() > far_only
    gold = comparison.gold[kept]
    if gold.empty or is_blank(comparison.corpus.labels):
        return pd.DataFrame()
    groups, labels = pd.factorize(comparison.corpus.labels[gold["dependent"].to_numpy()], sort=True)
    mean_length = np.bincount(groups, gold["length"]) / np.bincount(groups)
    table = recall(comparison, kept, groups, {"label": np.asarray(labels), "mean_length": mean_length})
    return table.sort_values(["gold_edges", "label"], ascending=[False, True], ignore_index=True)


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    drawn = table[table["label"].isin(table["label"].unique()[:LABELS_DRAWN])]
    ticks = drawn.apply(lambda row: f"{row.label} ({row.gold_edges:,}; {row.mean_length:.1f})", axis=1)
    figure = charts.bars(drawn, ticks, "recall", legend, ("", "Recall"), lying=True)
    return Chart(figure, table[["model", "label"]])


def gold_with_label(comparison: Comparison, name: str, label: str, far_only: bool = False) -> Focus:
    gold = comparison.gold
    has_label = comparison.corpus.labels[gold["dependent"].to_numpy()] == label
    what = f"{label} arcs longer than 1" if far_only else f"{label} arcs"
    return focus_on(comparison, name, what, gold[has_label & (gold["length"] > far_only)])


ANALYSIS = Analysis(
    "Recall by label",
    "Recall for the commonest relations (count; mean length). Short ones are easy, so compare with the "
    "baselines' marks.",
    recall_by_label,
    chart,
    gold_with_label,
    tab="Label",
    citation=PAPER,
    needs="These sentences have no relation labels (the DEPREL column is _).",
    compact=compact.by_model("recall", "{label}", "Label"),
)
