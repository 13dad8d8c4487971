"""In English the last word of “old stone bridge” is its head."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Head ends a run",
    "1 if the head is the last of a run of rare words.",
    lambda words: words.ends_run,
)
