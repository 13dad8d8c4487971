"""The options of `cpmi eval`."""

from engine.report.options import Given, option
from engine.tasks.evaluate.analyses.registry import ANALYSES
from engine.tasks.options import OnTreebank


class Options(OnTreebank):
    """Score a treebank: how many of its arcs do the models' trees have?"""

    task = "eval"
    tables = ANALYSES

    versus: tuple[Given, ...] = option(
        (),
        "Another treebank, or rules joined by +, to set side by side.",
        metavar="NAME",
        said="We repeated the evaluation under {}, pairing the sentences that share an id.",
    )
