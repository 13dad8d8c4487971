"""A word that leans on the next, as “stone” does in “stone bridge”, is seldom a head."""

import numpy as np

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Leaning head",
    "The head's tie with the word after it.",
    lambda words, model: np.append(model.ties.diagonal(1), 0)[: len(model.ties)],
    reads_model=True,
)
