"""A row for each model and word."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import NO_HEAD
from engine.report import charts
from engine.stats.estimate import Floats
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.treebank.blocks import FEATS, LEMMA
from engine.treebank.sentence import ROOT


def words(comparison: Comparison) -> pd.DataFrame:
    """Of the scored words. `place` is the `low` or `high` of `pairs`, and `head` is a place too."""
    corpus, (rows, numbers) = comparison.corpus, comparison.words().to_numpy().T
    heads = corpus.head[numbers]
    shared = pd.DataFrame(
        {
            "sent_id": np.array(comparison.ids, object)[rows],
            "place": corpus.word[numbers],
            "word": corpus.forms[numbers],
            "lemma": corpus.cells(LEMMA)[numbers],
            "tag": corpus.tags[numbers],
            "features": corpus.cells(FEATS)[numbers],
            "head": np.where(heads == NO_HEAD, ROOT, corpus.word[heads]),
            "label": corpus.labels[numbers],
            **{covariate: values[numbers] for covariate, values in corpus.covariates.items()},
        },
        numbers,
    )
    tables = (
        shared.assign(
            model=name,
            log_probability=_log_probabilities(comparison, name),
            found=pd.Series(comparison.found(name), comparison.gold["dependent"], "boolean"),
        )
        for name in comparison.chosen
    )
    return pd.concat(tables, ignore_index=True)[["model", *shared, "log_probability", "found"]]


def _log_probabilities(comparison: Comparison, name: str) -> Floats:
    """The terms of the pseudo-log-likelihood. Surprisal would depend on what else is cached."""
    return np.concatenate(
        [
            each.table.values.diagonal()[list(each.sentence.scored)]
            if each.table and each.spec.predicts_words
            else np.full(len(each.sentence.scored), np.nan)
            for each in comparison.scores(name)
        ],
        dtype=np.float64,
    )


def overview(table: pd.DataFrame, legend: charts.Legend) -> go.Figure:
    arcs = table.dropna(subset="found").astype({"found": float}).round({"log_frequency": 0})
    means = arcs.groupby(["log_frequency", "model"])["found"].mean().rename("recall").reset_index()
    ticks = means["log_frequency"].map("{:.0f}".format)
    return charts.bars(means, ticks, "recall", legend, ("Log frequency of the dependent, rounded", "Recall"))


ANALYSIS = Analysis(
    "Word by word",
    "Each word but punctuation, with its frequency and length, and whether the arc to its head was found.",
    words,
    None,
    None,
    tab="Pairs",
    has_latex=False,
    pages=("corpus",),
    pickers=("Model",),
    toggle="List words in place of pairs",
    overview=overview,
)
