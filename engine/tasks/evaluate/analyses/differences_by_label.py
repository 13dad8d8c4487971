"""In which relations does one model find more arcs than another?"""

from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import is_blank
from engine.report import charts
from engine.report.charts import Chart
from engine.tasks.evaluate.analyses import recall_by_label
from engine.tasks.evaluate.analyses.common.differences import (
    PICKERS,
    condensed,
    differences,
    differences_chart,
    found_by_one,
)
from engine.tasks.evaluate.analyses.common.focus import Focus
from engine.tasks.evaluate.analyses.common.record import Analysis

ARCS = "{} arcs"


def differences_by_label(comparison: Comparison) -> pd.DataFrame:
    """For each two models, the first one's largest lead comes first."""
    if (
        is_blank(comparison.corpus.labels)
        or (table := differences(comparison, "label", _labels(comparison))).empty
    ):
        return pd.DataFrame()
    two_models = table.groupby(["model", "other"], sort=False).ngroup()
    return table.iloc[np.lexsort((-table["extra_edges"], two_models))].reset_index(drop=True)


def _labels(comparison: Comparison) -> NDArray:
    return np.asarray(comparison.corpus.labels[comparison.gold["dependent"].to_numpy()])


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    return differences_chart(comparison, table, legend, table["label"], ARCS)


def _focus(comparison: Comparison, first: str, second: str, label: str) -> Focus:
    return found_by_one(comparison, first, second, _labels(comparison) == label, ARCS.format(label))


ANALYSIS = Analysis(
    "Differences by label",
    "How many more {noun} arcs the first model finds, in the relations where the two differ most. "
    + charts.FILLED_DOTS,
    differences_by_label,
    chart,
    _focus,
    tab="Differences",
    needs=recall_by_label.ANALYSIS.needs,
    needs_two_models=True,
    pages=("models",),
    pickers=PICKERS,
    toggle="By label",
    compact=partial(condensed, column="label"),
)
