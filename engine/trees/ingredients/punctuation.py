"""Few arcs cross a comma."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Punctuation between",
    "1 if punctuation stands between the two words.",
    lambda words: words.punctuation_between,
)
