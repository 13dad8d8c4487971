"""Does a model find more arcs as its training goes on?"""

from typing import Any

import numpy as np
import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.stats.jackknife import ratio
from engine.tasks.evaluate.analyses.common.focus import focus_on
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.tasks.evaluate.analyses.common.uuas import log_likelihoods, uuas_columns


def checkpoints(comparison: Comparison) -> pd.DataFrame:
    """UUAS and the pseudo-perplexity of the whole corpus, for the chosen models in their order."""
    names = comparison.chosen
    losses = -np.column_stack([log_likelihoods(comparison, name) for name in names])
    words = comparison.corpus.sizes[comparison.indices][:, None]
    logs = ratio(losses, words).interval("perplexity", 0)
    return pd.DataFrame(
        {
            "model": names,
            **uuas_columns(comparison, [comparison.edges(name) for name in names]),
            **{column: np.exp(values) for column, values in logs.items()},
        }
    )


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    marker = {"color": [legend.colour(name) for name in table["model"]], "size": 12}
    panels = {"uuas": "y"}
    layout: dict[str, Any] = {"yaxis": charts.axis("UUAS")}
    if table["perplexity"].notna().any():  # layers' scores have none
        panels["perplexity"] = "y2"
        layout = {
            "yaxis": charts.axis("UUAS", domain=[0.54, 1]),
            "yaxis2": charts.axis(
                "Pseudo-perplexity", domain=[0, 0.46], type="log", minorloglabels="complete"
            ),
        }
    figure = charts.figure(
        [charts.line(table, value, legend) | {"marker": marker, "yaxis": y} for value, y in panels.items()],
        xaxis=charts.axis(
            ticks=[legend.title(name) for name in table["model"]], anchor=[*panels.values()][-1]
        ),
        **layout,
        shapes=[charts.adjacent_rule(table)],
        showlegend=False,
    )
    return Chart(figure, table[["model"]])


ANALYSIS = Analysis(
    "Along the list of models",
    "The models in the order chosen, such as checkpoints of one training run, sizes or layers. Does UUAS "
    "go on rising while perplexity falls? Masked and left-to-right models' perplexities are not comparable.",
    checkpoints,
    chart,
    focus_on,
    tab="Checkpoints",
    needs_two_models=True,
    pages=("models",),
    takes_model_list=True,
    compact=compact.columns("uuas", "perplexity"),
)
