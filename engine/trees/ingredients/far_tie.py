"""A strong tie says more where the words are no neighbours."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Far tie",
    "The tie, where the two words do not stand side by side.",
    lambda words, model: model.ties * (words.distance > 1),
    reads_model=True,
)
