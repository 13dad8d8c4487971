"""Is one model better than another on the same sentences?"""

from itertools import combinations

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.jackknife import ratio
from engine.stats.significance import holm, permutation_p
from engine.tasks.evaluate.analyses.common.focus import unshared
from engine.tasks.evaluate.analyses.common.record import Analysis


def paired_differences(comparison: Comparison) -> pd.DataFrame:
    """UUAS of `model` minus UUAS of `other`, and in how many sentences each finds more arcs."""
    pairs = list(combinations(comparison.chosen, 2))
    if not pairs:
        return pd.DataFrame()
    tables = {name: comparison.edges(name) for name in comparison.chosen}
    correct = {name: comparison.by_sentence(table, table["correct"]) for name, table in tables.items()}
    lead = np.column_stack([correct[first] - correct[second] for first, second in pairs])
    gold = comparison.by_sentence(comparison.gold)[:, None]
    p_values = [permutation_p(each) for each in lead.T]
    return pd.DataFrame(pairs, columns=["model", "other"]).assign(
        sentences=len(comparison),
        **ratio(lead, gold).interval("difference", -1, 1),
        p_value=p_values,
        p_holm=holm(p_values),
        wins=(lead > 0).sum(axis=0),
        ties=(lead == 0).sum(axis=0),
        losses=(lead < 0).sum(axis=0),
    )


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend, measure: str = "UUAS") -> Chart:
    ticks = (table["model"].map(legend.title) + " − " + table["other"].map(legend.title)).tolist()
    figure = charts.intervals(table, ticks, "difference", legend, f"Difference in {measure}", 0)
    return Chart(figure, table[["model", "other"]])


ANALYSIS = Analysis(
    "Paired differences",
    "The first model's UUAS minus the second's, on the same sentences. " + charts.FILLED_DOTS,
    paired_differences,
    chart,
    unshared,
    tab="Differences",
    needs_two_models=True,
    pages=("models",),
    compact=compact.columns("difference", "p_holm", rows="{model} − {other}", title="Models"),
)
