"""UUAS for groups of sentences that share a comment's value, such as `# genre = news`."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.tasks.evaluate.analyses.common.arcs import recall
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.treebank.sentence import Treebank

MOST_GROUPS, MOST_COMMENTS = 40, 20
NO_VALUE, SMALLER = "(none)", "(smaller groups)"
_OF_ONE_SENTENCE = ("sent_id", "text")


@lru_cache(maxsize=8)
def groupings(treebank: Treebank) -> dict[str, pd.Series]:
    """Each sentence's group, for every comment that joins some sentences and parts others."""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for index, sentence in enumerate(treebank.sentences):
        for line in sentence.comments:
            name, _, value = (part.strip() for part in line.lstrip("# ").partition("="))
            if name and value and name not in _OF_ONE_SENTENCE:
                found[name].setdefault(index, value)
    groups = {}
    for name, values in found.items():
        distinct = len(set(values.values()))
        if distinct < len(values) and distinct + (len(values) < len(treebank)) > 1:
            column = pd.Series(values).reindex(range(len(treebank)), fill_value=NO_VALUE)
            groups[name] = column.where(column.isin(column.value_counts().index[:MOST_GROUPS]), SMALLER)
        if len(groups) == MOST_COMMENTS:
            break
    return groups


def by_comment(comparison: Comparison) -> pd.DataFrame:
    """By the comparison's comment or, if it names none, by each in turn."""
    parts, everything = [], np.ones(len(comparison.gold), bool)
    for comment in groupings(comparison.corpus.source):
        if comparison.comment in ("", comment):
            groups, values = pd.factorize(_group_of_arcs(comparison, comment))
            parts.append(recall(comparison, everything, groups, {"comment": comment, "group": values}))
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return table.rename(columns=lambda column: column.replace("recall", "uuas"))


def _group_of_arcs(comparison: Comparison, comment: str) -> np.ndarray:
    return groupings(comparison.corpus.source)[comment].to_numpy()[comparison.indices][comparison.gold["row"]]


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    names = table["group"] if table["comment"].nunique() == 1 else table["comment"] + " = " + table["group"]
    ticks = names + table["sentences"].map(" ({:,})".format)
    figure = charts.bars(table, ticks, "uuas", legend, ("", "UUAS"), lying=True)
    return Chart(figure, table[["model", "comment", "group"]])


def in_group(comparison: Comparison, name: str, comment: str, group: str) -> Focus:
    groups = groupings(comparison.corpus.source)[comment].to_numpy()
    indices = [index for index in comparison.indices if groups[index] == group]
    return focus_on(replace(comparison, indices=indices, _edges={}), name, f"{comment} = {group}")


ANALYSIS = Analysis(
    "Groups of sentences",
    "UUAS for the sentences that share the value of a comment, with their number in brackets. Groups differ "
    "in length, so hold each bar against its own baselines.",
    by_comment,
    chart,
    in_group,
    tab="Groups",
    needs="No comment groups these sentences. Give them a line such as “# genre = news” in the file.",
    compact=compact.by_model("uuas", "{comment} = {group}", "Group"),
    comments=lambda comparison: list(groupings(comparison.corpus.source)),
)
