"""What each shipped model adds to a recipe's cues, from the shipped counts."""

import pandas as pd

from engine.models.defaults import MULTILINGUAL_MODEL
from engine.models.resolve import title_of
from engine.report import charts
from engine.report.charts import Chart
from engine.report.part import Part
from engine.report.tables import Source
from engine.tasks.replication.counts import shipped_counts
from engine.tasks.replication.languages import ENGLISH_PUD, ENGLISH_SOURCE, PUBLISHED_CONTEXT, our_label

_AID = (
    "A recipe was tuned on half of the sentences whose scores ship, with the model and without it. The gain "
    "is what the model adds to its UUAS on the other half. It is exactly 0 where tuning found no use for "
    "the model."
)


def model_gains() -> Part:
    gains = shipped_counts("gains")
    table = gains[gains["treebank"] == ENGLISH_PUD].drop(columns=["treebank", "language"])
    table = table.sort_values("gain", ascending=False, ignore_index=True)
    ticks = [
        title_of(model) + (f", context {context}" if context else "")
        for model, context in zip(table["model"], table["context"], strict=True)
    ]
    return _part("model_gains", "What each model adds to simple cues", table, ticks, ENGLISH_SOURCE)


def language_gains() -> Part:
    gains = shipped_counts("gains")
    table = gains[(gains["model"] == MULTILINGUAL_MODEL) & (gains["context"] == PUBLISHED_CONTEXT)]
    table = table.drop(columns=["context"]).sort_values("language", ignore_index=True)
    source = ENGLISH_SOURCE._replace(treebank="PUD", context=f"{PUBLISHED_CONTEXT} words")
    title = "What multilingual BERT adds to simple cues"
    return _part("language_gains", title, table, list(map(our_label, table["language"])), source)


def _part(name: str, title: str, table: pd.DataFrame, ticks: list[str], source: Source) -> Part:
    titles = {model: title_of(model) for model in table["model"]}
    figure = charts.intervals(table, ticks, "gain", charts.Legend(titles), "Gain in UUAS", 0)
    return Part.of(name, title, table, source, f"{title}. {_AID}", Chart(figure), titles=titles)
