"""Does the result depend on how the scores are turned into a tree?"""

from dataclasses import replace

import pandas as pd

from engine.corpus.comparison import Comparison
from engine.models.spec import ModelSpec
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.tasks.evaluate.analyses.common.focus import Focus, focus_on
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.tasks.evaluate.analyses.common.uuas import uuas_columns
from engine.trees.decoding import ALL_DECODINGS, Decoding


def decoding_grid(comparison: Comparison) -> pd.DataFrame:
    """A row for each decoder × symmetrisation × sign that is a real choice for the model."""
    names = comparison.scoring_models
    cells = [(name, decoding) for name in names for decoding in _choices(comparison.spec(name))]
    if not cells:
        return pd.DataFrame()
    settings = [(name, *str(decoding).split("/")) for name, decoding in cells]
    return pd.DataFrame(settings, columns=["model", "decoder", "symmetrize", "sign"]).assign(
        **uuas_columns(comparison, [comparison.edges(*cell) for cell in cells])  # type: ignore[arg-type]
    )


def _choices(spec: ModelSpec) -> list[Decoding]:
    refused = spec.refusals()
    return [
        decoding
        for decoding in ALL_DECODINGS
        if "decoder" not in refused
        and not (decoding.absolute and "abs" in refused)
        and (decoding.symmetrize == "lower" or "symmetrize" not in refused)
    ]


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    rows = table["model"].map(legend.title) + ", " + table["decoder"].str.capitalize()
    figure = charts.heatmap(table, rows, table["symmetrize"] + "<br>" + table["sign"], "uuas", legend)
    note = f" The adjacent baseline scores {table['uuas'][0] - table['margin'][0]:.3f} in every cell."
    return Chart(figure, table[["model", "decoder", "symmetrize", "sign"]], note)


def decoded_by(comparison: Comparison, name: str, decoder: str, symmetrize: str, sign: str) -> Focus:
    decoding = Decoding(decoder, symmetrize, sign == "abs")
    return focus_on(replace(comparison, decoding=decoding), name, f"decoded by {decoding}")


ANALYSIS = Analysis(
    "Decoder × symmetrisation × sign",
    "UUAS under every way of turning the same scores into a tree; darker is higher.",
    decoding_grid,
    chart,
    decoded_by,
    tab="Decoding",
    needs="Baselines and parsers give their own trees, so there is no decoding to vary.",
    needs_scores=True,
    pickers=("Model",),  # each has sixteen trees a sentence to decode
    compact=compact.by_model("uuas", "{decoder}, {symmetrize}, {sign}", "Decoding"),
)
