"""A row for each model and sentence."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import Comparison
from engine.report import charts
from engine.tasks.evaluate.analyses.common.focus import focus_on
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.tasks.evaluate.analyses.common.uuas import sentence_scores


def all_sentence_scores(comparison: Comparison) -> pd.DataFrame:
    return pd.concat([sentence_scores(comparison, name) for name in comparison.chosen], ignore_index=True)


def overview(table: pd.DataFrame, legend: charts.Legend) -> go.Figure:
    tenths = table.assign(uuas=np.round(table["uuas"], 1)).dropna(subset="uuas")
    counts = tenths.groupby(["uuas", "model"]).size().rename("sentences").reset_index()
    ticks = counts["uuas"].map("{:.1f}".format)
    return charts.bars(counts, ticks, "sentences", legend, ("UUAS of the sentence, rounded", "Sentences"))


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
    overview=overview,
)
