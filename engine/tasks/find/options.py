"""The options of `cpmi find`."""

from engine.report.options import Names, option
from engine.tasks.options import OnTreebank


class Options(OnTreebank):
    """Find a construction in a treebank: do models tie its words together more than others like them?"""

    task = "find"
    tables = ("results", "matches")

    pattern: str = option(..., "As in Grew-match: `pattern { V -[nsubj]-> S }`.")
    pair: Names = option(
        (),
        "The two words to score. Without it, they are the first edge's.",
        metavar="A,B",
        commas=True,
        said="",
    )
    whole: bool = option(
        False,
        "Score the sentences whole, for all controls and the share of matches in the model's tree.",
        said="",
    )
