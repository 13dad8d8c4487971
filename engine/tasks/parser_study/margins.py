"""How much of a model's disagreement with UD is only UD's choice of heads?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.corpus.comparison import ADJACENT, Comparison
from engine.corpus.corpus import Scheme
from engine.corpus.study import Analyst, Study
from engine.schemes.rules import RULES
from engine.stats.jackknife import jackknife, left_out_ratios, ratio
from engine.stats.significance import holm

ALL_RULES = "all, in order"


def margin_changes(analyst: Analyst, study: Study) -> pd.DataFrame:
    """A row for each rule and model. No model runs: only the trees that it is scored against change.

    A rule that shortens arcs lifts every UUAS, the adjacent baseline's most, so the change that counts is
    that of the margin. It is paired: both schemes are scored on the same sentences.
    """
    survey = analyst.survey(study)
    before = analyst.compare(survey)
    study = replace(study, selection=survey.selection)  # the same sentences, even if a run scores more
    lead_before, gold_before = _leads(before)[1:]
    parts = []
    for name, rules in ({rule: (rule,) for rule in RULES} | {ALL_RULES: tuple(RULES)}).items():
        scheme = Scheme(rules, study.scheme.second_gold)
        after = analyst.compare(analyst.survey(replace(study, scheme=scheme)))
        adjacent, lead, gold = _leads(after)
        margin = left_out_ratios(lead, gold)
        change = jackknife(margin - left_out_ratios(lead_before, gold_before), gold + gold_before)
        columns = {"rule": name, "model": before.chosen, "sentences": len(before)}
        columns |= {"uuas": ratio(lead + adjacent, gold).value, "adjacent": ratio(adjacent, gold).value[0]}
        columns |= jackknife(margin, gold).interval("margin", -1, 1) | change.contrast("change")
        parts.append(pd.DataFrame(columns))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(p_holm=holm(table["p_value"]))


def _leads(comparison: Comparison) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By sentence: the arcs that the adjacent baseline finds, how many more each model finds, and all."""
    tables = [comparison.edges(name) for name in (*comparison.chosen, ADJACENT)]
    correct = np.column_stack([comparison.by_sentence(table, table["correct"]) for table in tables])
    adjacent = correct[:, -1:]
    return adjacent, correct[:, :-1] - adjacent, comparison.by_sentence(comparison.gold)[:, None]
