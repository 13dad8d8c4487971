"""The options of `cpmi stimuli`."""

from engine.report.options import Given, Names, option
from engine.tasks.options import Clustered, Compared, Encoded


class Options(Compared, Encoded, Clustered):
    """Score your own sentences, and contrast their conditions."""

    task = "stimuli"
    tables = ("rows", "conditions", "contrasts", "accuracy")

    source: Given = option(
        ..., "CSV, TSV, xlsx, JSON Lines, or one sentence a line. Square brackets mark words."
    )
    conditions: Names = option(
        (), "The columns that each hold the sentences of one condition.", metavar="A,B", commas=True, said=""
    )
