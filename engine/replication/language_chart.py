"""The 20 PUD languages in one chart."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import pandas as pd
import plotly.graph_objects as go

from engine.analyses.common.exhibit import Exhibit
from engine.analyses.common.focus import focus_on
from engine.corpus.comparison import Comparison
from engine.corpus.corpus import NO_HEAD
from engine.corpus.fairness import Bias
from engine.export.charts import Legend, axis, downward, figure, upright_rule, whiskers
from engine.export.palette import model_colour
from engine.models.spec import ModelSpec
from engine.replication.languages import by_language, treebank_name
from engine.trees.decoding import Decoding

# The name in the legend, and the mark's model, symbol and size.
LOOKS = {
    "adjacent": ("Adjacent baseline", "adjacent", "diamond", 8),
    "random": ("Random baseline", "random", "x", 7),
    "published": ("Multilingual BERT, published", "mbert", "square-open", 10),
}


def language_exhibit(
    comparisons: Mapping[str, Comparison], spec: ModelSpec, decoding: Decoding, biases: Mapping[str, Bias]
) -> Exhibit:
    """`biases` has the languages whose sentences are no fair sample."""
    table = by_language(comparisons, decoding)
    samples = {
        name: _sample_name(len(each), biases.get(name))
        for name, each in comparisons.items()
        if len(each) < len(each.corpus.source)
    }
    if comparisons:
        table.insert(1, "counted", table["language"].map(dict.fromkeys(comparisons, "all") | samples))
    table = table.assign(treebank=table["language"].map(treebank_name), split="test")
    ticks = [f"{name} ({samples[name]})" if name in samples else name for name in table["language"]]
    aid = "Right of the dashed line, a model beats linking each word to the next."
    if short := [bias for bias in biases.values() if bias.are_short]:
        counted, whole = fmean(b.counted_words for b in short), fmean(b.chosen_words for b in short)
        aid += (
            f" Rows marked “short” count only short sentences ({counted:.0f} words on average, against "
            f"{whole:.0f}), which are no fair sample."
        )
    if biases:
        aid += (
            " Where sentences are no fair sample, neither their UUAS nor their margin can be compared with "
            "the published ones."
        )
    for language, recorded in zip(table["language"], table["published_gold_edges"], strict=True):
        if language in comparisons and (comparisons[language].corpus.head != NO_HEAD).sum() != recorded:
            aid += (
                f" Our {language} figures are of {treebank_name(language)}, whose words differ from r2.7's."
            )
    if table["published_uuas"].isna().all():
        aid += " The authors did not run this decoding."
    return Exhibit(
        "languages",
        "The 20 PUD languages",
        aid,
        table,
        _panels(table.drop(columns=["treebank", "split"]), ticks, spec.name, Legend({spec.name: spec.title})),
        table.loc[table["language"].isin(comparisons), ["language"]],
        lambda language: focus_on(comparisons[language], spec.name),
    )


def _sample_name(count: int, bias: Bias | None) -> str:
    if bias is None:
        return f"sample of {count}"
    return f"{count} short" if bias.are_short else f"{count}, no fair sample"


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
    traces, axes, named = [], {}, set()
    for place, (title, (rows, columns)) in enumerate(panels.items()):
        suffix = str(place + 1) if place else ""
        domain = [place / len(panels) + 0.015, (place + 1) / len(panels) - 0.015]
        shared = {"matches": "x"} if title == "UUAS, ours" else {}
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
