"""“Old stone bridge” is one phrase, whose words depend on each other."""

import numpy as np

from engine.trees.ingredients.record import Floats, Ingredient, Words


def _within_run(words: Words) -> Floats:
    common_up_to = np.cumsum(1 - words.rarity)
    common_between = (common_up_to - (1 - words.rarity)) - common_up_to[:, None]
    is_unbroken = (words.side > 0) & (common_between < 0.5) & ~words.punctuation_between
    return np.outer(words.rarity, words.rarity) * is_unbroken


INGREDIENT = Ingredient(
    "Within a run",
    "1 if the head follows its dependent in one unbroken run of rare words.",
    _within_run,
)
