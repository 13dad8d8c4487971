"""The 20 PUD languages in one chart."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import Comparison
from engine.corpus.selection import Selection
from engine.models.defaults import MULTILINGUAL_MODEL
from engine.models.spec import ModelSpec
from engine.report.charts import Chart, Legend, axis, downward, figure, upright_rule, whiskers
from engine.report.palette import model_colour
from engine.report.part import Part
from engine.report.tables import Source
from engine.scoring.request import Settings
from engine.tasks.evaluate.analyses.common.captions import unless_default
from engine.tasks.evaluate.analyses.common.focus import focus_on
from engine.tasks.evaluate.analyses.separation import CHANCE
from engine.tasks.replication.languages import (
    PUBLISHED_CONTEXT,
    SAMPLE_STEP,
    agreement,
    by_language,
    other_release,
    our_label,
    treebank_name,
)
from engine.trees.decoding import DEFAULT_DECODING, Decoding

# The name in the legend, and the mark's model, symbol and size.
LOOKS = {
    "adjacent": ("Adjacent, published", "adjacent", "diamond", 8),
    "random": ("Random, published", "random", "x", 7),
    "frequency": ("Frequency baseline", "frequency", "square", 7),
    "published": ("Multilingual BERT, published", "mbert", "square-open", 10),
}
# Each one's title, the column of each look, and the place of its dashed line.
PANELS = (
    (
        "Margin over adjacent",
        {"frequency": "frequency_margin", "published": "published_margin", "ours": "margin"},
        0,
    ),
    (
        "UUAS",
        {
            "random": "published_random",
            "adjacent": "published_adjacent",
            "published": "published_uuas",
            "ours": "uuas",
        },
        None,
    ),
    ("Separation", {"ours": "separation"}, CHANCE),
)


class Setting(NamedTuple):
    """What our figures are counted under."""

    spec: ModelSpec
    decoding: Decoding
    settings: Settings
    selection: Selection

    @property
    def is_published(self) -> bool:
        return (self.spec.name, self.settings.context) == (MULTILINGUAL_MODEL, PUBLISHED_CONTEXT)

    @property
    def is_shipped(self) -> bool:
        shipped = (DEFAULT_DECODING, Settings(PUBLISHED_CONTEXT), Selection(every=SAMPLE_STEP))
        return self.is_published and self[1:] == shipped


def language_part(comparisons: Mapping[str, Comparison], setting: Setting, signature: str = "") -> Part:
    """The comparisons are on translations of the same sentences."""
    spec, table = setting.spec, by_language(comparisons, setting.decoding, setting.is_shipped)
    table = table.assign(treebank=table["language"].map(treebank_name))
    ours = table.dropna(subset="sentences") if "sentences" in table else table[:0]
    releases = {name: other_release(name) for name in ours["language"]}
    ticks = [our_label(name) if name in releases else name for name in table["language"]]
    sentences = [
        "Right of the first dashed line, a tree beats linking each word to the next.",
        *(
            [f"Ours count the same {ours['sentences'].max():,} sentences in each language."]
            if len(ours)
            else []
        ),
        *([agreement(table)] if setting.is_published else []),
        *(
            f"Our {name} is of {release}, whose words differ from r2.7's."
            for name, release in releases.items()
            if release
        ),
        *(["The authors did not run this decoding."] if table["published_uuas"].isna().all() else []),
    ]
    source = Source("PUD", "test", decoding=unless_default(setting.decoding), signature=signature)
    if len(ours):
        context = setting.settings.context if spec.reads_context else 0
        source = source._replace(spelling="as written", context=f"{context} words" if context else "")
    panels = _panels(table.drop(columns="treebank"), ticks, spec.name, Legend({spec.name: spec.title}))
    return Part.of(
        "languages",
        "The 20 PUD languages",
        table,
        source,
        " ".join(filter(None, sentences)),
        Chart(panels, table.loc[table["language"].isin(comparisons), ["language"]]),
        focus=lambda language: focus_on(comparisons[language], spec.name),
    )


def _panels(table: pd.DataFrame, ticks: Sequence[str], model: str, legend: Legend) -> go.Figure:
    theirs = table[["language", *(column for column in table if str(column).startswith("published"))]]
    ours = table.drop(columns=theirs.columns[1:])
    looks = LOOKS | {"ours": (f"{legend.title(model)}, ours", model, "circle", 10)}
    panels = [panel for panel in PANELS if table.columns.isin(panel[1].values()).any()]
    traces, axes, rules, named = [], {}, [], set()
    for place, (title, columns, rule) in enumerate(panels):
        suffix = str(place + 1) if place else ""
        domain = [place / len(panels) + 0.015, (place + 1) / len(panels) - 0.015]
        axes[f"xaxis{suffix}"] = axis(title, domain=domain, showgrid=True, zeroline=False, anchor="y")
        rules += [] if rule is None else [upright_rule(rule, f"x{suffix}")]
        for look, column in columns.items():
            if column not in table:
                continue
            rows = (theirs if column in theirs else ours).dropna(subset=column)
            name, whose, symbol, size = looks[look]
            marker = {"color": model_colour(whose), "symbol": symbol, "size": size}
            trace = go.Scatter(x=rows[column].tolist(), y=rows.index.tolist(), mode="markers", marker=marker)
            trace.update(legend.marks(rows), error_x=whiskers(rows, column))
            trace.update(name=name, legendgroup=look, showlegend=look not in named, xaxis=f"x{suffix}")
            traces.append(trace.update(marker_line_width=2 if look == "published" else 0))
            named.add(look)
    layout = {"shapes": rules, "meta": {"least_width": 170 * (len(panels) + 1)}}
    return figure(traces, 90 + 20 * len(table), yaxis=downward(ticks) | {"showgrid": True}, **layout, **axes)
