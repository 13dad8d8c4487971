"""The parser study as tidy tables. Pass `shipped_studies()`, or what `run_study` returned, in a list.

Scores and rates are fractions of 1. A difference is UD minus transformed, so above 0 UD is the easier scheme.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.stats.estimate import mean
from engine.stats.significance import holm, is_real
from engine.tasks.parser_study.results import UD, ParserStudy, SchemeResult

TRANSFORMED, TIE, UNDECIDED = "transformed", "tie", "undecided"


def study_rows(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """A row for each treebank and scheme, UD included, with a column for each learnability measure."""
    columns = ["treebank", "train_words", "test_words", "rule", "changed_heads", "runs", "uas", "spread"]
    schemes = [(study, scheme) for study in studies if study.ud for scheme in (study.ud, *study.transformed)]
    rows = [
        (
            *(study.treebank, study.train_words, study.test_words),
            *(scheme.rule, scheme.changed_heads, len(scheme.runs), scheme.uas, scheme.spread),
        )
        for study, scheme in schemes
    ]
    table = pd.DataFrame(rows, columns=columns).astype({"spread": float})
    return table.join(pd.DataFrame([scheme.measures for _, scheme in schemes]))


def differences(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """A row for each treebank and rule, with a t test over the runs, which are paired by their seed.

    `higher` goes by the means alone, as the paper counts. `easier` names a scheme only if its lead is real.
    """
    columns = ["treebank", "rule", "changed_heads", "runs", "uas_ud", "uas_transformed", "spread_ud"]
    columns += ["spread_transformed", "higher", "difference", "difference_low", "difference_high", "p_value"]
    rows = [
        (
            *(treebank, other.rule, other.changed_heads, len(ud.runs), ud.uas, other.uas),
            *(ud.spread, other.spread, _higher(ud.uas, other.uas)),
            *map(float, mean(np.subtract(ud.runs, other.runs)).contrast("difference").values()),
        )
        for treebank, ud, other in _pairs(studies)
    ]
    numbers = dict.fromkeys(["spread_ud", "spread_transformed", *columns[-4:]], float)
    table = pd.DataFrame(rows, columns=columns).astype(numbers)
    table["p_holm"] = holm(table["p_value"])
    return table.assign(easier=table["higher"].where(is_real(table["p_holm"]), UNDECIDED))


def extremes(studies: Sequence[ParserStudy], each_way: int = 5) -> pd.DataFrame:
    """The rows of `differences` with UD's largest wins, then those with its largest losses."""
    table = differences(studies).sort_values("difference", ascending=False)
    wins, losses = table[table.higher == UD], table[table.higher == TRANSFORMED]
    return pd.concat([wins.head(each_way), losses.tail(each_way)], ignore_index=True)


def measure_picks(studies: Sequence[ParserStudy]) -> pd.DataFrame:
    """A row for each treebank, rule and measure. A measure picks the scheme with the lower value."""
    columns = ["treebank", "rule", "measure", "value_ud", "value_transformed", "pick", "higher"]
    rows = [
        (
            *(treebank, other.rule, measure, value, other.measures[measure]),
            *(_higher(-value, -other.measures[measure]), _higher(ud.uas, other.uas)),
        )
        for treebank, ud, other in _pairs(studies)
        for measure, value in ud.measures.items()
    ]
    return pd.DataFrame(rows, columns=columns)


def _pairs(studies: Sequence[ParserStudy]) -> list[tuple[str, SchemeResult, SchemeResult]]:
    return [(study.treebank, study.ud, other) for study in studies if study.ud for other in study.transformed]


def _higher(ud: float, transformed: float) -> str:
    if math.isclose(ud, transformed, rel_tol=1e-12):  # equal but for rounding
        return TIE
    return UD if ud > transformed else TRANSFORMED
