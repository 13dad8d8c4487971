"""An English phrase mostly hangs on something before it."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "End of a run looks right",
    "For a dependent that ends a run of rare words, 1 if its head follows it and −1 if not.",
    lambda words: words.ends_run[:, None] * words.side,
)
