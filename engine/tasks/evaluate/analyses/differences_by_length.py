"""Does one model owe its lead over another to short arcs, or to long ones?"""

import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts
from engine.report.charts import Chart
from engine.tasks.evaluate.analyses.common.arcs import capped_length, length_name
from engine.tasks.evaluate.analyses.common.differences import (
    PICKERS,
    condensed,
    differences,
    differences_chart,
    found_by_one,
)
from engine.tasks.evaluate.analyses.common.focus import Focus
from engine.tasks.evaluate.analyses.common.record import Analysis

ARCS = "arcs of {}"


def differences_by_length(comparison: Comparison) -> pd.DataFrame:
    return differences(comparison, "length", capped_length(comparison.gold))


def _name(length: int) -> str:
    return f"length {length_name(length)}"


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    return differences_chart(comparison, table, legend, table["length"].map(_name), ARCS)


def _focus(comparison: Comparison, first: str, second: str, length: int) -> Focus:
    kept = capped_length(comparison.gold) == length
    return found_by_one(comparison, first, second, kept, ARCS.format(_name(length)))


ANALYSIS = Analysis(
    "Differences by arc length",
    "How many more {noun} arcs of each length the first model finds. " + charts.FILLED_DOTS,
    differences_by_length,
    chart,
    _focus,
    tab="Differences",
    needs_two_models=True,
    pages=("models",),
    pickers=PICKERS,
    toggle="By length",
    compact=lambda table, noun, models: condensed(
        table.assign(length=table["length"].map(_name)), noun, models, "length"
    ),
)
