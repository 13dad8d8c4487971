"""The same models on several treebanks, or under several schemes."""

import pandas as pd

from engine.corpus.comparison import Comparison
from engine.corpus.versus import settings_of
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.tasks.evaluate.analyses.common.uuas import uuas_columns


def side_by_side(comparison: Comparison) -> pd.DataFrame:
    if not comparison.versus:
        return pd.DataFrame()
    parts = (
        {"setting": setting, "model": each.names, **uuas_columns(each, [*map(each.edges, each.names)])}
        for setting, each in settings_of(comparison).items()
    )
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    return Chart(charts.bars(table, table["setting"], "uuas", legend, ("", "UUAS"), lying=True), table[[]])


def _condense(table: pd.DataFrame, noun: str, models: list[str]) -> compact.Compact:
    settings = list(table["setting"].unique())
    wide = table.pivot(index="model", columns="setting", values=["uuas", "uuas_low", "uuas_high"])
    columns = {
        f"{place}{end}": wide[f"uuas{end}", setting]
        for place, setting in enumerate(settings)
        for end in ("", "_low", "_high")
    }
    return compact.Compact(
        pd.DataFrame(columns).loc[table["model"].unique()].reset_index(), ["UUAS", *settings]
    )


ANALYSIS = Analysis(
    "Side by side",
    "UUAS on each treebank or scheme. Each has its own baselines, so compare the margins over them.",
    side_by_side,
    chart,
    None,
    tab="Side by side",
    needs_versus=True,
    pages=(),
    compact=_condense,
)
