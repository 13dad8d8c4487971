"""The paper's Table 1."""

import numpy as np
import pandas as pd

from engine.corpus.comparison import ADJACENT, Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.estimate import mean, quotient
from engine.stats.shares import pooled_share
from engine.tasks.evaluate.analyses.common.focus import focus_on
from engine.tasks.evaluate.analyses.common.record import PAPER, Analysis
from engine.tasks.evaluate.analyses.common.uuas import count_correct, uas_columns, uuas_columns
from engine.tasks.evaluate.analyses.separation import separation_columns


def accuracy(comparison: Comparison) -> pd.DataFrame:
    """A row for each model and baseline. Near arcs have length 1, far arcs are longer."""
    tables = [comparison.edges(name) for name in comparison.names]
    columns = {"model": comparison.names, **uuas_columns(comparison, tables)}
    gold = comparison.by_sentence(comparison.gold)[:, None]
    columns |= uas_columns(comparison, comparison.names)
    columns |= separation_columns(comparison)
    columns |= mean(quotient(count_correct(comparison, tables), gold)).interval("mean_uuas", 0, 1)
    for reach, is_near in (("near", True), ("far", False)):
        gold_here, *here = (t[(t["length"] == 1) == is_near] for t in (comparison.gold, *tables))
        correct = count_correct(comparison, here)
        predicted = np.column_stack([comparison.by_sentence(table) for table in here])
        wanted = comparison.by_sentence(gold_here)[:, None]
        columns |= pooled_share(f"{reach}_precision", correct, predicted)
        columns |= pooled_share(f"{reach}_recall", correct, wanted)
    return pd.DataFrame(columns)


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    ticks = [legend.title(name) for name in table["model"]]
    rule = table.loc[table["model"] == ADJACENT, "uuas"].item()
    return Chart(charts.intervals(table, ticks, "uuas", legend, "UUAS", rule), table[["model"]])


ANALYSIS = Analysis(
    "Accuracy",
    "UUAS is the share of {noun} arcs that a tree has. It mostly rewards linking neighbours, as the "
    "dashed line does. A model below that line may still know syntax: its separation is then above 0.5.",
    accuracy,
    chart,
    focus_on,
    tab="Accuracy",
    citation=PAPER,
    opens_table=True,
    compact=compact.columns("uuas", "margin"),
)
