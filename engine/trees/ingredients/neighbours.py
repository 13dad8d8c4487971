"""A model ties neighbours whether or not they are linked, which a negative weight undoes."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Neighbours",
    "1 if the two words stand side by side.",
    lambda words: words.distance == 1,
)
