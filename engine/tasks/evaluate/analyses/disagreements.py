"""On which sentences do two models differ most?"""

from itertools import combinations

import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import Comparison
from engine.report import charts
from engine.report.text import plotly_text
from engine.stats.estimate import quotient
from engine.tasks.evaluate.analyses.common.arcs import shared_and_all
from engine.tasks.evaluate.analyses.common.focus import unshared
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.tasks.evaluate.analyses.common.uuas import sentence_scores

ROWS_DRAWN = 12


def disagreements(comparison: Comparison, first: str, second: str) -> pd.DataFrame:
    """The sentences where two models' trees differ, those with the most unshared edges first."""
    shared, either = shared_and_all(comparison, comparison.edges(first), comparison.edges(second))
    table = sentence_scores(comparison, first)[["model", "sent_id", "words", "uuas", "text"]].assign(
        other=second,
        other_uuas=sentence_scores(comparison, second)["uuas"],
        unshared_edges=either - shared,
        jaccard=quotient(shared, either),
    )
    table = table[either > shared].sort_values(["unshared_edges", "jaccard"], ascending=[False, True])
    return table[
        ["model", "other", "sent_id", "words", "unshared_edges", "jaccard", "uuas", "other_uuas", "text"]
    ]


def all_disagreements(comparison: Comparison) -> pd.DataFrame:
    tables = [disagreements(comparison, *pair) for pair in combinations(comparison.chosen, 2)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def overview(table: pd.DataFrame, legend: charts.Legend) -> go.Figure:
    rows = table.nlargest(ROWS_DRAWN, "unshared_edges")
    ticks = [
        f"{plotly_text(sent_id)}: {legend.title(model)} and {legend.title(other)}"
        for sent_id, model, other in rows[["sent_id", "model", "other"]].to_numpy()
    ]
    return charts.intervals(rows, ticks, "unshared_edges", legend, "Arcs that only one has", 0)


ANALYSIS = Analysis(
    "Disagreements",
    "The sentences where two models' trees differ, with the most unshared arcs first.",
    all_disagreements,
    None,
    unshared,
    tab="Disagreements",
    needs_two_models=True,
    has_latex=False,
    pages=("models",),
    pickers=("Where does", "differ most from"),
    overview=overview,
)
