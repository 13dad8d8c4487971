"""What a tuning shows: the scores, the gain, and the weights."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.models.families.recipe import recipe_of
from engine.models.spec import Recipe, Term
from engine.report import compact
from engine.report.tables import cell, records
from engine.stats.jackknife import ratio
from engine.tasks.evaluate.analyses import accuracy
from engine.tasks.evaluate.analyses.common.uuas import count_correct, uas_columns, uuas_columns
from engine.trees.ingredients import INGREDIENTS

_GAINS = (("uuas", "correct", "gain"), ("uas", "right_head", "uas_gain"))


def scores(comparison: Comparison) -> pd.DataFrame:
    """The start of the accuracy table, which is quick enough to follow a slider."""
    tables = [comparison.edges(name) for name in comparison.names]
    columns = uuas_columns(comparison, tables) | uas_columns(comparison, comparison.names)
    return pd.DataFrame({"model": comparison.names} | columns)


SCORES = replace(
    accuracy.ANALYSIS,
    title="A recipe and its rivals",
    explanation="The dashed line is the adjacent baseline.",
    table=scores,
    citation="",
    compact=compact.columns("uuas", "uas"),
    name="scores",
)


def gain(comparison: Comparison) -> pd.DataFrame:
    """One row: the first model, and its paired lead over the second, which is the same without its models."""
    tables = [comparison.edges(name) for name in comparison.names[:2]]
    both = scores(comparison)
    columns: dict[str, object] = {name: both[name][:1] for name in ("sentences", "gold_edges")}
    gold = comparison.by_sentence(comparison.gold)[:, None]
    for score, how, lead in _GAINS:
        columns |= {score + end: both[score + end][:1] for end in ("", "_low", "_high")}
        columns[f"{score}_without_models"] = both[score][1]
        columns |= ratio(-np.diff(count_correct(comparison, tables, how)), gold).interval(lead, -1, 1)
    return pd.DataFrame(columns)


def verdict(comparison: Comparison) -> str:
    [row], recipe = records(gain(comparison)), recipe_of(comparison.spec(comparison.names[0]))
    is_unused = {term.weight for term in recipe.terms if term.model} == {0}
    said = " ".join(
        f"{score.upper()} {row[score]:.3f}"
        + (
            f", against {row[f'{score}_without_models']:.3f} without models: {cell(row, lead)}."
            if recipe.without_models
            else "."
        )
        for score, _, lead in _GAINS
    )
    return f"{said} The recipe gives its models no weight." if is_unused else said


def weights(recipe: Recipe) -> pd.DataFrame:
    rows = (
        (t.ingredient, t.model.name if t.model else "", t.weight, t.without_models, _meaning(t))
        for t in recipe.terms
    )
    return pd.DataFrame(rows, columns=["ingredient", "model", "weight", "without_models", "meaning"])


def _meaning(term: Term) -> str:
    return INGREDIENTS[term.ingredient].explanation
