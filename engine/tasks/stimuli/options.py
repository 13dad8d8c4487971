"""The options of `cpmi stimuli`."""

from typing import Literal

from engine.report.options import Given, Names, option
from engine.tasks.options import Clustered, Compared, Encoded


class Options(Compared, Encoded, Clustered):
    """Score your own sentences or a test suite, and compare their conditions."""

    task = "stimuli"
    tables = ("regions", "effects", "accuracy", "conditions", "contrasts", "verdicts", "rows", "words")

    source: Given = option(
        ...,
        "CSV, TSV, xlsx, JSON Lines, one sentence a line, a SyntaxGym suite, or a folder of suites. Square "
        "brackets mark regions.",
    )
    conditions: Names = option(
        (), "The columns that each hold the sentences of one condition.", metavar="A,B", commas=True, said=""
    )
    factors: Names = option(
        (),
        "The columns whose levels make the conditions.",
        metavar="A,B",
        commas=True,
        said="The factors ({}) were tested by repeated-measures analysis of variance over items, with Holm's "
        "correction.",
    )
    regions: Names = option((), "The columns that each hold one region.", metavar="A,B", commas=True, said="")
    separator: str = option("", "The sign that stands between regions.", metavar="SIGN", said="")
    region_names: Names = option((), "The regions' names, in order.", metavar="A,B", commas=True, said="")
    between: Names = option(
        (),
        "The two regions to give a CPMI, by name or number.",
        metavar="A,B",
        commas=True,
        said="CPMI was taken between two regions ({}).",
    )
    prediction: str = option(
        "", "What should hold in each item, as SyntaxGym writes it.", metavar="FORMULA", said=""
    )
    surprisal: Literal["words", "pieces"] = option(
        "words", "`words` counts the probability that a word ends. `pieces` is the plain sum.", said=""
    )
    as_published: bool = option(
        False,
        "As SyntaxGym did: plain sums, no start token, a space before later regions, first predictions only.",
        said="As in SyntaxGym, the models read no start token, and a space before every later region. "
        "Only a suite's first prediction was judged.",
    )
