"""The ingredients of recipes, one file each. A new one is one line here."""

from importlib import import_module

from engine.trees.ingredients.record import Ingredient

_NAMES = (
    "distance",
    "neighbours",
    "rarity",
    "punctuation",
    "side",
    "common_side",
    "run",
    "run_end",
    "run_end_side",
    "tie",
    "far_tie",
    "leaning",
    "surprisal",
)
INGREDIENTS: dict[str, Ingredient] = {name: import_module(f"{__name__}.{name}").INGREDIENT for name in _NAMES}
