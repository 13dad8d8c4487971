"""One number that distance cannot fake: do gold pairs outscore other pairs that stand as far apart?"""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analyses.common import compact
from engine.analyses.common.arcs import LENGTH_NAMES, LONGEST, gold_of_length, length_name
from engine.analyses.common.record import Analysis, Chart
from engine.corpus.bootstrap import RESAMPLES, Floats, interval, quotient, resamples
from engine.corpus.comparison import Comparison
from engine.corpus.ledger import Ledger
from engine.export import charts

CHANCE = 0.5


class Tally(NamedTuple):
    """For each distance up to `LONGEST`, which also holds the longer ones, each counted by itself."""

    weighted: Floats  # (1 + resamples, distances): the gold arcs, times their chance to outscore
    arcs: Floats  # the gold arcs, at distances that have other pairs too
    sentences: NDArray[np.bool_]  # (sentences, distances): those that have such arcs


# Each model's last tally and what it depends on, because a page asks again at every redraw.
_latest: WeakKeyDictionary[Ledger, tuple[object, Tally]] = WeakKeyDictionary()


def separation_columns(comparison: Comparison) -> dict[str, Floats]:
    """For each model and baseline, over all distances."""
    tallies = _tallies(comparison, comparison.names)
    means = np.column_stack([quotient(t.weighted.sum(axis=1), t.arcs.sum(axis=1)) for t in tallies])
    return interval("separation", means, [tally.sentences.any(axis=1).sum() for tally in tallies])


def separation(comparison: Comparison) -> pd.DataFrame:
    parts = []
    tallies = _tallies(comparison, comparison.chosen)
    for name, (weighted, arcs, sentences) in zip(comparison.chosen, tallies, strict=True):
        columns = {"model": name, "distance": np.arange(1, LONGEST + 1), "gold_edges": arcs[0].astype(int)}
        parts.append(
            pd.DataFrame(columns | interval("separation", quotient(weighted, arcs), sentences.sum(0)))
        )
    return pd.concat(parts).query("gold_edges > 0").reset_index(drop=True)


def _tallies(comparison: Comparison, names: Sequence[str]) -> list[Tally]:
    view = (comparison.corpus, tuple(comparison.indices), comparison.decoding.absolute, comparison.seed)
    latest = {name: _latest.get(comparison.ledgers[name]) for name in names}
    tallies = {name: kept[1] for name, kept in latest.items() if kept and kept[0] == view}
    if lacking := [name for name in names if name not in tallies]:
        pairs = comparison.pairs(int(comparison.gold["length"].max()))
        for name in lacking:
            tallies[name] = _tally(comparison, pairs, comparison.pair_scores(name, pairs))
            _latest[comparison.ledgers[name]] = view, tallies[name]
    return [tallies[name] for name in names]


def _tally(comparison: Comparison, pairs: pd.DataFrame, scores: Floats) -> Tally:
    from engine.corpus.rank_sums import rank_sums

    distances, is_gold, rows = (pairs[column].to_numpy() for column in ("length", "gold", "row"))
    draws = np.ascontiguousarray(resamples(len(comparison), comparison.seed).T)
    weighted, arcs = np.zeros((2, 1 + RESAMPLES, LONGEST))
    sentences = np.zeros((len(comparison), LONGEST), bool)
    for distance in np.unique(distances[is_gold]):
        start, end = np.searchsorted(distances, [distance, distance + 1])  # the nearest pairs come first
        order, column = start + np.argsort(scores[start:end]), min(distance, LONGEST) - 1
        order = order[~np.isnan(scores[order])]
        wins, gold, others = rank_sums(scores[order], is_gold[order], rows[order], draws)
        weighted[:, column] += wins / np.maximum(others, 1)
        arcs[:, column] += gold * (others > 0)
        sentences[rows[order[is_gold[order]]], column] |= others[0] > 0
    return Tally(weighted, arcs, sentences)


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
    "Separation is the chance that a {noun} pair outscores another pair that stands as far apart. A score "
    "that knows only distance stays on the dashed line, at 0.5. The accuracy table has the mean over all "
    "distances.",
    separation,
    chart,
    gold_of_length,
    tab="Separation",
    needs="No distance has both a pair that the trees link and one that they do not.",
    compact=compact.by_model("separation", "{distance}", "Distance", LENGTH_NAMES),
)
