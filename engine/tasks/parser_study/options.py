"""The options of `cpmi schemes`."""

from engine.report.options import Given, Names, option
from engine.schemes.rules import PAPER_RULES
from engine.tasks.options import RULE_NAMES, Clustered, Encoded


class Options(Encoded, Clustered):
    """Train a parser on UD and under each rule, and score each on its own trees."""

    task = "schemes"
    tables = ("differences", "measures")

    treebank: Given = option(..., "A treebank's file, folder or name, or `demo`.")
    rules: Names = option(
        PAPER_RULES,
        f"One of {RULE_NAMES}, each studied alone. Without it, those of the paper.",
        flag="rule",
        metavar="RULE",
        said="",
    )
    runs: int = option(3, "Trainings of each scheme.", least=1, metavar="N", said="")
    seed: int = option(0, "Of the first training, and of the split if one is needed.", metavar="N", said="")
    ud_version: int | None = option(
        None,
        "The UD version, if the labels do not show it.",
        metavar="1|2",
        said="We read the labels as UD v{}.",
    )
    passive: bool = option(
        False,
        "The aux rule takes passive auxiliaries too.",
        said="The aux rule took passive auxiliaries too.",
    )
