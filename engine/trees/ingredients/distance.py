"""Most arcs are short."""

import numpy as np

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Distance",
    "The logarithm of the distance between the two words.",
    lambda words: np.log(np.maximum(words.distance, 1)),
)
