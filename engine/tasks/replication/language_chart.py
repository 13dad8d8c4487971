"""The 20 PUD languages in one chart."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import Comparison
from engine.corpus.corpus import NO_HEAD
from engine.models.spec import ModelSpec
from engine.report.charts import Chart, Legend, axis, downward, figure, upright_rule, whiskers
from engine.report.palette import model_colour
from engine.report.part import Part
from engine.report.tables import Source
from engine.tasks.evaluate.analyses.common.captions import counted_on, unless_default
from engine.tasks.evaluate.analyses.common.focus import focus_on
from engine.tasks.replication.languages import by_language, treebank_name
from engine.trees.decoding import Decoding

# The name in the legend, and the mark's model, symbol and size.
LOOKS = {
    "adjacent": ("Adjacent baseline", "adjacent", "diamond", 8),
    "random": ("Random baseline", "random", "x", 7),
    "published": ("Multilingual BERT, published", "mbert", "square-open", 10),
}


def language_part(
    comparisons: Mapping[str, Comparison], spec: ModelSpec, decoding: Decoding, signature: str = ""
) -> Part:
    """The comparisons are on translations of the same sentences."""
    table = by_language(comparisons, decoding)
    table = table.assign(treebank=table["language"].map(treebank_name))
    releases = (name.partition("@")[2] for name in table["treebank"])
    ticks = [
        f"{name} (ours: {release})" if release and name in comparisons else name
        for name, release in zip(table["language"], releases, strict=True)
    ]
    aid = "Right of the dashed line, a model beats linking each word to the next."
    if sizes := [len(each) for each in comparisons.values() if len(each) < len(each.corpus.source)]:
        aid += f" Ours count the same {max(sizes):,} sentences in each language."
    for language, recorded in zip(table["language"], table["published_gold_edges"], strict=True):
        if language in comparisons and (comparisons[language].corpus.head != NO_HEAD).sum() != recorded:
            aid += (
                f" Our {language} figures are of {treebank_name(language)}, whose words differ from r2.7's."
            )
    if table["published_uuas"].isna().all():
        aid += " The authors did not run this decoding."
    source = next(map(counted_on, comparisons.values()), Source(decoding=unless_default(decoding)))
    panels = _panels(table.drop(columns="treebank"), ticks, spec.name, Legend({spec.name: spec.title}))
    return Part.of(
        "languages",
        "The 20 PUD languages",
        table,
        source._replace(treebank="PUD", split="test", signature=signature),
        aid,
        Chart(panels, table.loc[table["language"].isin(comparisons), ["language"]]),
        focus=lambda language: focus_on(comparisons[language], spec.name),
    )


def _panels(table: pd.DataFrame, ticks: Sequence[str], model: str, legend: Legend) -> go.Figure:
    """UUAS as published, UUAS as measured here if there is any, and both margins over adjacent."""
    theirs = table[["language", *(column for column in table if str(column).startswith("published"))]]
    ours = table.drop(columns=theirs.columns[1:]).dropna(subset=table.columns.intersection(["uuas"]))
    looks = LOOKS | {"ours": (f"{legend.title(model)}, ours", model, "circle", 10)}
    panels = {
        "UUAS, published": (
            theirs,
            {"random": "published_random", "adjacent": "published_adjacent", "published": "published_uuas"},
        ),
        "UUAS, ours": (ours, {"random": "random", "adjacent": "adjacent", "ours": "uuas"}),
        "Margin over adjacent": (table, {"published": "published_margin", "ours": "margin"}),
    }
    if "uuas" not in table:
        del panels["UUAS, ours"]
    shares = table.filter(regex="uuas|adjacent|random").to_numpy(float)
    scale = [np.nanmin(shares) - 0.02, np.nanmax(shares) + 0.02]
    traces, axes, named = [], {}, set()
    for place, (title, (rows, columns)) in enumerate(panels.items()):
        suffix = str(place + 1) if place else ""
        domain = [place / len(panels) + 0.015, (place + 1) / len(panels) - 0.015]
        shared = {"range": scale} if title.startswith("UUAS") else {}
        axes[f"xaxis{suffix}"] = axis(
            title, domain=domain, showgrid=True, zeroline=False, anchor="y", **shared
        )
        for look, column in columns.items():
            if column not in rows:
                continue
            name, whose, symbol, size = looks[look]
            marker = {"color": model_colour(whose), "symbol": symbol, "size": size}
            trace = go.Scatter(x=rows[column].tolist(), y=rows.index.tolist(), mode="markers", marker=marker)
            trace.update(legend.marks(theirs if column.startswith("published") else ours.reindex(rows.index)))
            trace.update(name=name, legendgroup=look, showlegend=look not in named, xaxis=f"x{suffix}")
            trace.update(error_x=whiskers(rows, column), marker_line_width=2 if look == "published" else 0)
            traces.append(trace)
            named.add(look)
    yaxis = downward(ticks) | {"showgrid": True}
    layout = {
        "shapes": [upright_rule(0, f"x{len(panels)}")],
        "meta": {"least_width": 170 * (len(panels) + 1)},
    }
    return figure(traces, 90 + 20 * len(table), yaxis=yaxis, **layout, **axes)
