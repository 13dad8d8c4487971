"""How much of a model's disagreement with UD is only UD's choice of heads?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.corpus.bootstrap import Floats, interval, quotient, resampled_sums
from engine.corpus.comparison import ADJACENT, Comparison
from engine.corpus.corpus import Scheme
from engine.corpus.study import Analyst, Study
from engine.schemes.rules import RULES

ALL_RULES = "all, in order"


def margin_changes(analyst: Analyst, study: Study) -> pd.DataFrame:
    """A row for each rule and model. No model runs: only the trees that it is scored against change.

    A rule that shortens arcs lifts every UUAS, the adjacent baseline's most, so the change that counts is
    that of the margin. Its interval is paired: both schemes are scored on the same resampled sentences.
    """
    before = analyst.compare(analyst.survey(study))
    _, _, margin_before = _resampled(before)
    parts = []
    for name, rules in ({rule: (rule,) for rule in RULES} | {ALL_RULES: tuple(RULES)}).items():
        survey = analyst.survey(replace(study, scheme=Scheme(rules, study.scheme.second_gold)))
        after = analyst.compare(replace(survey, chosen=before.indices))  # a run may have scored more since
        uuas, adjacent, margin = _resampled(after)
        columns = {"rule": name, "model": before.chosen, "sentences": len(before)}
        columns |= {"uuas": uuas[0], "adjacent": adjacent[0, 0], **interval("margin", margin, len(before))}
        parts.append(pd.DataFrame(columns | interval("change", margin - margin_before, len(before))))
    return pd.concat(parts, ignore_index=True)


def _resampled(comparison: Comparison) -> tuple[Floats, Floats, Floats]:
    """The models' UUAS, the adjacent baseline's, and their difference, for the data and each resample."""
    tables = [comparison.edges(name) for name in (*comparison.chosen, ADJACENT)]
    correct = np.column_stack([comparison.by_sentence(table, table["correct"]) for table in tables])
    gold = comparison.by_sentence(comparison.gold)[:, None]
    uuas = quotient(resampled_sums(correct, comparison.seed), resampled_sums(gold, comparison.seed))
    return uuas[:, :-1], uuas[:, -1:], uuas[:, :-1] - uuas[:, -1:]
