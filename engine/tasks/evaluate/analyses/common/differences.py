"""Two models' difference in correct arcs, split among groups of the gold arcs."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.report.tables import number
from engine.report.text import plotly_text, shortened
from engine.stats.jackknife import ratio
from engine.stats.significance import holm, permutation_p
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on_two

PICKERS = ("Model", "minus")
ROWS_DRAWN, LONGEST_TICK = 15, 24


def differences(comparison: Comparison, column: str, keys: NDArray) -> pd.DataFrame:
    """A row for each two models and each key of a gold arc. `difference` is that in recall.

    Holm's correction is within each two models, so that their rows do not depend on who else is chosen.
    """
    gold, (groups, names) = comparison.gold, pd.factorize(keys, sort=True)
    arcs = comparison.by_group(gold, groups, len(names))
    counts = {"sentences": np.count_nonzero(arcs, axis=0), "gold_edges": arcs.sum(axis=0).astype(int)}
    found = {n: comparison.by_group(gold, groups, len(names), comparison.found(n)) for n in comparison.chosen}
    parts = []
    for first, second in combinations(comparison.chosen, 2):
        lead = found[first] - found[second]
        recall, p_values = ratio(lead, arcs).interval("difference", -1, 1), [*map(permutation_p, lead.T)]
        extra = {
            f"extra_edges_{end}": recall[f"difference_{end}"] * arcs.sum(axis=0) for end in ("low", "high")
        }
        parts.append(
            {"model": first, "other": second, column: names, **counts}
            | {"extra_edges": lead.sum(axis=0).astype(int), **extra, **recall}
            | {"p_value": p_values, "p_holm": holm(p_values)}
        )
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True) if parts else pd.DataFrame()


def differences_chart(
    comparison: Comparison, table: pd.DataFrame, legend: charts.Legend, names: pd.Series, arcs: str
) -> Chart:
    """Of the first two models. `names` has each row's group, and `arcs` is a pattern for a group's arcs."""
    first, second = comparison.chosen[:2]
    rows = table[(table["model"] == first) & (table["other"] == second)]
    extra = rows["extra_edges"]
    largest = extra.abs().nlargest(ROWS_DRAWN).index
    drawn = rows.loc[largest.sort_values()]
    ticks = [
        f"{plotly_text(shortened(names[row], LONGEST_TICK))} ({number(int(extra[row]), signed=True)})"
        for row in drawn.index
    ]
    title = f"Extra arcs:<br>{legend.title(first)} − {legend.title(second)}"
    note = f" In all, {comparison.titles[first]} finds {_lead(extra.sum())} {comparison.titles[second]}."
    if most := extra[largest[0]]:
        note += f" The largest difference, {most:+,}, is in {arcs.format(names[largest[0]])}."
    if len(rows) < len(table):
        note += " The table has the other models too."
    figure = charts.intervals(drawn, ticks, "extra_edges", legend, title, 0)
    return Chart(figure, table[["model", "other", str(names.name)]], note)


def _lead(extra: int) -> str:
    arcs = "arc" if abs(extra) == 1 else "arcs"
    return f"{abs(extra):,} {'more' if extra > 0 else 'fewer'} {arcs} than" if extra else "as many arcs as"


def condensed(table: pd.DataFrame, noun: str, models: list[str], column: str) -> compact.Compact:
    """Two models are named once, in the heading."""
    names = table["model"] + " − " + table["other"]
    rows, title = (
        (f"{{{column}}}", names.iloc[0]) if names.nunique() == 1 else (f"{{two}}: {{{column}}}", "Models")
    )
    return compact.columns("extra_edges", "p_holm", rows=rows, title=title)(
        table.assign(two=names), noun, models
    )


def found_by_one(
    comparison: Comparison, first: str, second: str, kept: NDArray[np.bool_], arcs: str
) -> Focus:
    """Of the gold arcs that are `kept`, which the words `arcs` describe."""
    differing = comparison.gold[kept & (comparison.found(first) != comparison.found(second))]
    return focus_on_two(
        comparison, first, second, differing, f"{arcs} that only one finds", f"the same {arcs}"
    )
