"""In Universal Dependencies content words are the heads, and content words are rare."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Rare head",
    "The head's rarity, from 0 for a word like “the” to 1 for most nouns and verbs.",
    lambda words: words.rarity,
)
