"""A row for each model and sentence."""

import pandas as pd

from engine.analyses.common.focus import focus_on
from engine.analyses.common.record import Analysis
from engine.analyses.common.uuas import sentence_scores
from engine.corpus.comparison import Comparison


def all_sentence_scores(comparison: Comparison) -> pd.DataFrame:
    return pd.concat([sentence_scores(comparison, name) for name in comparison.chosen], ignore_index=True)


ANALYSIS = Analysis(
    "Sentence by sentence",
    "Each sentence with its UUAS and its margin over the adjacent baseline.",
    all_sentence_scores,
    None,
    focus_on,
    tab="Sentences",
    has_latex=False,
    pages=("corpus",),
    pickers=("Model",),
)
