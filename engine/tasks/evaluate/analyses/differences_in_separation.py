"""Does one model tell linked pairs from like ones better than another does?"""

from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts
from engine.stats.estimate import quotient
from engine.stats.jackknife import jackknife
from engine.stats.shares import has_part
from engine.stats.significance import holm
from engine.tasks.evaluate.analyses import paired_differences, separation
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on_two


def differences_in_separation(comparison: Comparison) -> pd.DataFrame:
    """The separation of `model` minus that of `other`, on the pairs of words that both have scored."""
    pairs, names, parts = separation.contests(comparison), comparison.chosen, []
    scores = {name: comparison.pair_scores(name, pairs) for name in names}
    tallies = dict(zip(names, separation.tallies_of(comparison, names), strict=True))
    for first, second in combinations(names, 2):
        both = [tallies[first], tallies[second]]
        if (lone := np.isnan(scores[first]) != np.isnan(scores[second])).any():
            both = [
                separation.tally(pairs.assign(score=scores[n])[~lone], len(comparison))
                for n in (first, second)
            ]
        wins, arcs = np.sum(both, axis=3).transpose(1, 2, 0)
        ours, theirs = np.hsplit(quotient(wins, arcs), 2)
        lead = jackknife(ours - theirs, has_part(wins, arcs).any(axis=1, keepdims=True))
        columns = {"model": first, "other": second, "sentences": lead.units, "gold_edges": int(arcs[0, 0])}
        columns |= {
            "separation": ours[0],
            "other_separation": theirs[0],
            **lead.interval("difference", -1, 1),
        }
        parts += [pd.DataFrame(columns | {"p_value": lead.p_value()})] if arcs[0, 0] else []
    if not parts:
        return pd.DataFrame()
    table = pd.concat(parts, ignore_index=True)
    return table.assign(p_holm=holm(table["p_value"]))


def separated_by_one(comparison: Comparison, first: str, second: str) -> Focus:
    """The gold arcs that outscore most of the pairs like them under one model, and not under the other."""
    pairs = separation.contests(comparison)
    scores = pd.DataFrame(
        {name: comparison.pair_scores(name, pairs) for name in (first, second)}, pairs.index
    )
    scores = scores.dropna()
    pairs = pairs.loc[scores.index]
    usual = scores.where(~pairs["gold"], axis=0).groupby(pairs["group"]).transform("median")
    arcs = pairs[pairs["gold"] & ((scores > usual).sum(axis=1) == 1)]
    what = "arcs that only one scores above the median of like pairs"
    return focus_on_two(comparison, first, second, arcs, what, "the same arcs stand out")


ANALYSIS = replace(
    paired_differences.ANALYSIS,
    title="Differences in separation",
    explanation="The first model's separation minus the second's, on the same pairs of words. "
    + charts.FILLED_DOTS,
    table=differences_in_separation,
    chart=partial(paired_differences.chart, measure="separation"),
    focus=separated_by_one,
    needs=separation.ANALYSIS.needs,
    toggle="In separation",
)
