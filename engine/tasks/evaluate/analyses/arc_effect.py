"""What does a gold arc add to a pair's score, once the confounds are taken out?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import Corpus, Indices, is_blank
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.jackknife import jackknife
from engine.stats.regression import left_out_slopes
from engine.stats.significance import holm
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import Analysis


class Step(NamedTuple):
    groups: Indices  # pairs are compared within these
    arcs: str  # those that then have a pair to be compared with
    has_covariates: bool = False


def arc_effect(comparison: Comparison) -> pd.DataFrame:
    """The coefficient of `gold` in a regression of the score, over all pairs that have one."""
    corpus, every, parts = comparison.corpus, comparison.pairs(), []
    for name in comparison.chosen:
        pairs = every.assign(score=comparison.pair_scores(name, every)).dropna(subset="score")
        scores, rows, is_gold = (pairs[column].to_numpy() for column in ("score", "row", "gold"))
        covariates = [values[pairs[end]] for values in corpus.covariates.values() for end in ("low", "high")]
        predictors, steps = np.array([*covariates, is_gold], np.float64), _steps(corpus, pairs)
        slopes = [
            left_out_slopes(
                scores,
                predictors if step.has_covariates else predictors[-1:],
                step.groups,
                rows,
                len(comparison),
            )
            for step in steps.values()
        ]
        effect = jackknife(np.column_stack(slopes), comparison.by_sentence(pairs)[:, None])
        counts = {"sentences": effect.units, "gold_pairs": is_gold.sum(), "other_pairs": (~is_gold).sum()}
        columns = {"model": name, "controls": list(steps), **counts, **effect.interval("effect")}
        parts.append(pd.DataFrame(columns | {"standard_error": effect.error, "p_value": effect.p_value()}))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(p_holm=holm(table["p_value"])) if table["effect"].notna().any() else pd.DataFrame()


def _steps(corpus: Corpus, pairs: pd.DataFrame) -> dict[str, Step]:
    """Each keeps the controls of those before it."""
    distances = pairs["length"].to_numpy()
    last = Step(distances, "arcs that have an unlinked pair as far apart")
    steps = {"none": Step(0 * distances, "arcs"), "distance": last}
    if not is_blank(corpus.tags):
        last = steps["tags"] = Step(corpus.kinds(pairs), f"{last.arcs}, with the same tags")
    return steps | {"frequency and length": last._replace(has_covariates=True)}


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    drawn = table.dropna(subset="effect")
    ticks = ("+ " + drawn["controls"]).replace("+ none", "raw")
    if len(comparison.chosen) > 1:
        ticks = ticks.where(drawn["model"].duplicated(), drawn["model"].map(legend.title) + ", raw")
    scores = {comparison.spec(name).score_name for name in comparison.chosen}
    title = "Effect on absolute " if comparison.decoding.absolute else "Effect on "
    title += scores.pop() if len(scores) == 1 else "score"
    notes = (
        " These sentences have no tags to control for." * is_blank(comparison.corpus.tags),
        " A step is missing where too few linked and unlinked pairs are alike." * (len(drawn) < len(table)),
    )
    figure = charts.intervals(drawn, ticks.tolist(), "effect", legend, title, 0)
    return Chart(figure, table[["model", "controls"]], "".join(notes))


def compared_arcs(comparison: Comparison, name: str, controls: str) -> Focus:
    pairs = comparison.pairs()
    pairs = pairs[~np.isnan(comparison.pair_scores(name, pairs))]
    step = _steps(comparison.corpus, pairs)[controls]
    arcs = pairs[pairs["gold"] & np.isin(step.groups, step.groups[~pairs["gold"]])]
    return focus_on(comparison, name, f"{comparison.corpus.noun} {step.arcs}", arcs)


ANALYSIS = Analysis(
    "Arc effect",
    "What a {noun} arc adds to a pair's score. Each step also holds something else equal: the distance, the "
    "two parts of speech, and then the two words' frequency and length. " + charts.FILLED_DOTS,
    arc_effect,
    chart,
    compared_arcs,
    tab="Distance",
    needs="This needs a linked and an unlinked pair that both have a score.",
    toggle="Show the arc effect, as controls come in",
    compact=compact.by_model("effect", "{controls}", "Control added"),
)
