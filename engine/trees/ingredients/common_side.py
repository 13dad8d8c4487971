"""A preposition looks ahead for its noun, and a postposition looks back."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Common word looks right",
    "For a common dependent, 1 if its head follows it and −1 if not.",
    lambda words: (1 - words.rarity)[:, None] * words.side,
)
