"""Do gold pairs outscore other pairs that stand as far apart and have the same two tags?"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import is_blank
from engine.corpus.ledger import Ledger
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.estimate import Floats
from engine.stats.ranks import left_out_wins
from engine.stats.shares import jackknifed_share
from engine.tasks.evaluate.analyses.common.arcs import (
    LENGTH_NAMES,
    LONGEST,
    capped_length,
    gold_of_length,
    length_name,
)
from engine.tasks.evaluate.analyses.common.record import Analysis

CHANCE = 0.5
# As `left_out_wins` gives them, with a column for each distance up to `LONGEST`, which also holds the longer.
Tally = tuple[Floats, Floats]

# Each model's last tally and what it depends on, because a page asks again at every redraw.
_latest: WeakKeyDictionary[Ledger, tuple[object, Tally]] = WeakKeyDictionary()


def separation_columns(comparison: Comparison) -> dict[str, Floats]:
    """For each model and baseline, over all distances."""
    wins, arcs = np.sum(tallies_of(comparison, comparison.names), axis=3).transpose(1, 2, 0)
    return jackknifed_share("separation", wins, arcs)


def separation(comparison: Comparison) -> pd.DataFrame:
    parts = []
    for name, (wins, arcs) in zip(comparison.chosen, tallies_of(comparison, comparison.chosen), strict=True):
        columns = {"model": name, "distance": np.arange(1, LONGEST + 1), "gold_edges": arcs[0].astype(int)}
        parts.append(pd.DataFrame(columns | jackknifed_share("separation", wins, arcs)))
    return pd.concat(parts).query("gold_edges > 0").reset_index(drop=True)


def tallies_of(comparison: Comparison, names: Sequence[str]) -> list[Tally]:
    view = (comparison.corpus, tuple(comparison.indices), comparison.decoding.absolute)
    latest = {name: _latest.get(comparison.ledgers[name]) for name in names}
    tallies = {name: kept[1] for name, kept in latest.items() if kept and kept[0] == view}
    if lacking := [name for name in names if name not in tallies]:
        pairs = contests(comparison)
        for name in lacking:
            tallies[name] = tally(pairs.assign(score=comparison.pair_scores(name, pairs)), len(comparison))
            _latest[comparison.ledgers[name]] = view, tallies[name]
    return [tallies[name] for name in names]


def contests(comparison: Comparison) -> pd.DataFrame:
    """The pairs, each with its `group`, that share their distance and both tags with a gold pair.

    Without tags there are none, since word length alone would then pass for syntax.
    """
    pairs, tags = comparison.pairs(int(comparison.gold["length"].max())), comparison.corpus.tags
    kinds = comparison.corpus.kinds(pairs)
    groups = pd.Index(np.unique(kinds[pairs["gold"]])).get_indexer(pd.Index(kinds))
    return pairs.assign(group=groups)[(groups >= 0) & (not is_blank(tags))]


def tally(pairs: pd.DataFrame, sentences: int) -> Tally:
    pairs = pairs.dropna(subset="score")
    scores, is_gold, groups, rows = (pairs[column].to_numpy() for column in ("score", "gold", "group", "row"))
    return left_out_wins(scores, is_gold, groups, rows, capped_length(pairs) - 1, (sentences, LONGEST))


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    traces = []
    for name, rows in table.groupby("model", sort=False):
        line = charts.line(rows, "separation", legend, legend.colour(str(name)))
        line["marker"] = {"symbol": legend.symbol(str(name)), "size": 9}
        traces.append(line | {"x": (rows["distance"] - 1).tolist(), "name": legend.title(str(name))})
    figure = charts.figure(
        traces,
        xaxis=charts.axis("Distance in words", [length_name(n + 1) for n in range(LONGEST)], zeroline=False),
        yaxis=charts.axis("Separation"),
        shapes=[charts.level_rule(CHANCE)],
        showlegend=True,
    )
    return Chart(figure, table[["model", "distance"]])


ANALYSIS = Analysis(
    "Separation by distance",
    "Separation is the chance that a {noun} pair outscores another pair that stands as far apart and has "
    "the same two parts of speech. A score that knows only distance or tags stays on the dashed line, at "
    "0.5. The accuracy table has the mean over all distances.",
    separation,
    chart,
    gold_of_length,
    tab="Separation",
    needs="This needs part-of-speech tags, and a linked and an unlinked pair alike in distance and tags.",
    compact=compact.by_model("separation", "{distance}", "Distance", LENGTH_NAMES),
)
