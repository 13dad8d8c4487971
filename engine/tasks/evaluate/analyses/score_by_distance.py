"""Do gold pairs score higher than other pairs that stand as far apart? This needs no decoder."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.jackknife import jackknife, left_out_ratios
from engine.stats.significance import holm
from engine.tasks.evaluate.analyses.common.arcs import gold_of_length
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import Analysis

FARTHEST = 8


def score_by_distance(comparison: Comparison) -> pd.DataFrame:
    pairs = comparison.pairs(FARTHEST)
    groups = pairs["length"].to_numpy() - 1 + FARTHEST * ~pairs["gold"].to_numpy()
    parts = []
    for name in comparison.scoring_models:
        scores = comparison.pair_scores(name, pairs)
        counts = comparison.by_group(pairs, groups, 2 * FARTHEST, np.isfinite(scores))
        sums = comparison.by_group(pairs, groups, 2 * FARTHEST, np.nan_to_num(scores))
        means = left_out_ratios(sums, counts)
        (gold, other), (gold_counts, other_counts) = np.hsplit(means, 2), np.hsplit(counts, 2)
        gold_mean, other_mean = jackknife(gold, gold_counts), jackknife(other, other_counts)
        gap = jackknife(gold - other, gold_counts + other_counts)
        columns = {
            "model": name,
            "distance": np.arange(1, FARTHEST + 1),
            "sentences": np.count_nonzero(gold_counts + other_counts, axis=0),
            "gold_pairs": gold_counts.sum(axis=0).astype(int),
            "other_pairs": other_counts.sum(axis=0).astype(int),
            **gold_mean.interval("gold_mean"),
            **other_mean.interval("other_mean"),
            **replace(gap, units=np.minimum(gold_mean.units, other_mean.units)).contrast("difference"),
        }
        parts.append(pd.DataFrame(columns).query("sentences > 0"))
    if not parts:
        return pd.DataFrame()
    table = pd.concat(parts, ignore_index=True)
    return table.assign(p_holm=holm(table["p_value"]))


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    sides = (
        table.set_axis(table.columns.str.removeprefix(f"{side}_"), axis=1).assign(kind=kind)
        for side, kind in (("gold", legend.noun), ("other", "other"))
    )
    columns = ["model", "kind", "distance", "pairs", "mean", "mean_low", "mean_high"]
    points = pd.concat(sides, ignore_index=True)[columns].query("pairs > 0")
    traces = []
    for (model, kind), rows in points.groupby(["model", "kind"], sort=False):
        name, (dash, fill) = str(model), ("dot", "-open") if kind == "other" else ("solid", "")
        line = charts.line(rows, "mean", legend, legend.colour(name), dash)
        line["marker"] = {"symbol": legend.symbol(name) + fill, "size": 9}
        traces.append(line | {"x": rows["distance"].tolist(), "name": f"{legend.title(name)}: {kind} pairs"})
    scores = {comparison.spec(model).score_name for model in comparison.scoring_models}
    mean = "Mean absolute" if comparison.decoding.absolute else "Mean"
    measure = charts.axis(f"{mean} {scores.pop() if len(scores) == 1 else 'score'}")
    figure = charts.figure(traces, xaxis=charts.axis("Distance in words", dtick=1), yaxis=measure)
    return Chart(figure, points[["model", "distance", "kind"]])


def at_distance(comparison: Comparison, name: str, distance: int, kind: str) -> Focus:
    """The gold arcs that long; for the kind "other", the pairs that the model links all the same."""
    if kind != "other":
        return gold_of_length(comparison, name, distance)
    edges = comparison.edges(name)
    wrong = edges[~edges["correct"] & (edges["length"] == distance)]
    if wrong.empty:
        pairs = comparison.pairs(distance).query("length == @distance and not gold")
        return focus_on(comparison, name, f"other pairs at distance {distance}, none of them linked", pairs)
    return focus_on(comparison, name, f"other pairs at distance {distance} that it links", wrong)


ANALYSIS = Analysis(
    "Scores at equal distance",
    "Near words score high whatever their relation. The gap between {noun} pairs (solid) and other "
    "pairs as far apart (dotted) is what distance alone cannot explain.",
    score_by_distance,
    chart,
    at_distance,
    tab="Distance",
    needs="Baselines give trees but no scores. Choose a model.",
    compact=compact.by_model("difference", "{distance}", "Gap at distance"),
)
