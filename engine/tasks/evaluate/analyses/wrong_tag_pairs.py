"""Between which parts of speech do the wrong links run?"""

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import is_blank
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.shares import pooled_share
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import Analysis

TAG_PAIRS, TAG_PAIRS_DRAWN = 50, 15


def wrong_tag_pairs(comparison: Comparison) -> pd.DataFrame:
    """The tag pairs, left word first, that the models most often link wrongly. Empty without tags."""
    corpus, tags = comparison.corpus, comparison.corpus.tags
    tables = {name: comparison.edges(name) for name in comparison.chosen}
    errors = np.concatenate([corpus.tag_pairs(table[~table["correct"]]) for table in tables.values()])
    if is_blank(tags) or not len(errors):
        return pd.DataFrame()
    pairs, counts = np.unique(errors, return_counts=True)
    worst = pd.Index(pairs[np.argsort(-counts, kind="stable")[:TAG_PAIRS]])
    left, right = (tags.categories[codes] for codes in np.divmod(worst.to_numpy(), len(tags.categories)))
    parts = []
    for name, table in tables.items():
        groups = worst.get_indexer(pd.Index(corpus.tag_pairs(table)))
        table, groups = table[groups >= 0], groups[groups >= 0]
        linked = comparison.by_group(table, groups, len(worst))
        wrong = comparison.by_group(table, groups, len(worst), ~table["correct"])
        columns = {"model": name, "left": left, "right": right, "sentences": np.count_nonzero(linked, axis=0)}
        columns |= {"edges": linked.sum(axis=0).astype(int), "wrong": wrong.sum(axis=0).astype(int)}
        parts.append(pd.DataFrame(columns | pooled_share("error_rate", wrong, linked)))
    return pd.concat(parts, ignore_index=True)


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    drawn = table.groupby("model", sort=False).head(TAG_PAIRS_DRAWN)
    ticks = drawn["left"] + " – " + drawn["right"]
    figure = charts.bars(drawn.query("wrong > 0"), ticks, "wrong", legend, ("", "Wrong links"), lying=True)
    return Chart(figure, table[["model", "left", "right"]])


def wrong_between(comparison: Comparison, name: str, left: str, right: str) -> Focus:
    edges, tags = comparison.edges(name), comparison.corpus.tags
    is_pair = (tags[edges["low"].to_numpy()] == left) & (tags[edges["high"].to_numpy()] == right)
    wrong = edges[is_pair & ~edges["correct"]]
    return focus_on(comparison, name, f"wrong links from {left} to {right}", wrong)


ANALYSIS = Analysis(
    "Wrong links by part of speech",
    "The tags at the two ends, left word first, of links that the {noun} tree lacks. "
    "Point at a bar to see how often such a link is wrong.",
    wrong_tag_pairs,
    chart,
    wrong_between,
    tab="Wrong links",
    needs="There is nothing to count: these sentences have no part-of-speech tags, or no link is wrong.",
    compact=compact.by_model("wrong", "{left} – {right}", "Tags"),
)
