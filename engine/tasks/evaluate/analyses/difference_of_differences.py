"""Is one model's lead over another larger on one treebank or scheme than on another?"""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from engine.corpus.comparison import ADJACENT, Comparison
from engine.corpus.versus import settings_of
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.report.text import plotly_text
from engine.stats.jackknife import jackknife, left_out_ratios
from engine.stats.significance import holm
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.tasks.evaluate.analyses.common.uuas import count_correct
from engine.treebank.load import parallel_id


def difference_of_differences(comparison: Comparison) -> pd.DataFrame:
    """The lead of `model` over `other` under `versus`, minus its lead under `setting`.

    Sentences that share an id are left out together, so schemes and translations are paired.
    """
    pairs = list(combinations(dict.fromkeys((*comparison.chosen, ADJACENT)), 2))
    if not (pairs and comparison.versus):
        return pd.DataFrame()
    parts = []
    for (setting, first), (versus, second) in combinations(settings_of(comparison).items(), 2):
        counts = _counts(first, pairs).align(_counts(second, pairs), axis=0, fill_value=0)
        lead, versus_lead = (left_out_ratios(each.iloc[:, 1:], each.iloc[:, :1]) for each in counts)
        change = jackknife(versus_lead - lead, counts[0].iloc[:, :1] + counts[1].iloc[:, :1])
        change = replace(change, units=np.minimum(change.units, min(len(first), len(second))))
        columns = {"setting": setting, "versus": versus, "lead": lead[0], "versus_lead": versus_lead[0]}
        columns |= change.contrast("difference")
        parts.append(pd.DataFrame(pairs, columns=["model", "other"]).assign(**columns))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(p_holm=holm(table["p_value"]))


def _counts(comparison: Comparison, pairs: list[tuple[str, str]]) -> pd.DataFrame:
    """A row for each sentence, under its id: its arcs, and then each pair's lead in arcs."""
    firsts, seconds = (
        count_correct(comparison, [*map(comparison.edges, side)]) for side in zip(*pairs, strict=True)
    )
    ids = pd.Series([parallel_id(sentence) for sentence in comparison.corpus.source.sentences])
    keys = pd.MultiIndex.from_arrays([ids, ids.groupby(ids).cumcount()])[comparison.indices]
    return pd.DataFrame(np.column_stack([comparison.by_sentence(comparison.gold), firsts - seconds]), keys)


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    ticks = table["model"].map(legend.title) + " − " + table["other"].map(legend.title)
    settings = (table["versus"] + " against " + table["setting"]).map(plotly_text)
    title = "Change in the lead"
    if settings.nunique() == 1:
        title += f": {settings[0]}"
    else:
        ticks += "<br>" + settings
    return Chart(charts.intervals(table, ticks.tolist(), "difference", legend, title, 0), table[[]])


def _condense(table: pd.DataFrame, noun: str, models: list[str]) -> compact.Compact:
    rows, title = "{model} − {other}: {versus} against {setting}", "Lead"
    if len(table[["setting", "versus"]].drop_duplicates()) == 1:
        rows, title = "{model} − {other}", f"Lead: {table['versus'][0]} against {table['setting'][0]}"
    return compact.columns("difference", "p_holm", rows=rows, title=title)(table, noun, models)


ANALYSIS = Analysis(
    "Difference of differences",
    "How much one model's lead over another changes from one treebank or scheme to the next. "
    + charts.FILLED_DOTS,
    difference_of_differences,
    chart,
    None,
    tab="Contrasts",
    needs_versus=True,
    pages=(),
    compact=_condense,
)
