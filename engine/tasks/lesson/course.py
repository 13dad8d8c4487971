"""The steps that need only their controls. `draw` also needs a student's links, and `own` a file."""

from collections.abc import Callable

from engine.tasks.lesson import gallery, measuring, rarity, trees
from engine.tasks.lesson.scene import Ask, Scene

SCENES: dict[str, Callable[[Ask], Scene]] = {
    "count": measuring.count,
    "pmi": measuring.pmi,
    "hide": measuring.hide,
    "matrix": measuring.matrix,
    "grow": trees.grow,
    "cross": trees.cross,
    "score": trees.score,
    "rare": rarity.rare,
    "gold": trees.gold,
    "gallery": gallery.exhibition,
}
WIDE_STEPS = ("gallery", "own")  # their words stand above the figure
