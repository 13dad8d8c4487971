"""Rarity in context, with no list of counts."""

import numpy as np

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Surprising head",
    "The logarithm of 1 plus the head's surprisal.",
    lambda words, model: np.log1p(np.maximum(model.surprisal, 0)),
    reads_model=True,
    needs_words=True,
)
