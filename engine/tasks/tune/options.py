"""The options of `cpmi tune`."""

from engine.report.options import Names, option
from engine.tasks.options import Clustered, Compared, Encoded, Selected


class Options(Selected, Compared, Encoded, Clustered):
    """Tune a recipe on half of a treebank: what do the models add, on the rest, to cues that need none?"""

    task = "tune"
    tables = ("gain", "weights", "scores")
    product = "recipe.json"

    ingredients: Names = option(
        (),
        "Use these ingredients, and not the usual ones. Each that reads a model is used for every model.",
        metavar="A,B",
        commas=True,
        said="",
    )
