"""A language tends to put its heads on one side."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Head on the right",
    "1 if the head follows its dependent.",
    lambda words: words.side > 0,
)
