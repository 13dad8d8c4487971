"""What a tuning shows: the gain, and the weights."""

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.models.recipe import Recipe, Term
from engine.stats.jackknife import ratio
from engine.tasks.evaluate.analyses.common.uuas import count_correct, uas_columns, uuas_columns
from engine.trees.ingredients import INGREDIENTS


def gain(comparison: Comparison, recipe: str, rival: str) -> pd.DataFrame:
    """One row: the recipe, the same without its models, and the paired differences."""
    tables = [comparison.edges(name) for name in (recipe, rival)]
    both = pd.DataFrame(uuas_columns(comparison, tables) | uas_columns(comparison, (recipe, rival)))
    columns = {name: both[name][:1] for name in ("sentences", "gold_edges")}
    gold = comparison.by_sentence(comparison.gold)[:, None]
    for score, how, lead in (("uuas", "correct", "gain"), ("uas", "right_head", "uas_gain")):
        columns |= {score + end: both[score + end][:1] for end in ("", "_low", "_high")}
        columns[f"{score}_without_models"] = both[score][1]
        columns |= ratio(-np.diff(count_correct(comparison, tables, how)), gold).interval(lead, -1, 1)
    return pd.DataFrame(columns)


def weights(recipe: Recipe) -> pd.DataFrame:
    rows = (
        (t.ingredient, t.model.name if t.model else "", t.weight, t.without_models, _meaning(t))
        for t in recipe.terms
    )
    return pd.DataFrame(rows, columns=["ingredient", "model", "weight", "without_models", "meaning"])


def _meaning(term: Term) -> str:
    return INGREDIENTS[term.ingredient].explanation
