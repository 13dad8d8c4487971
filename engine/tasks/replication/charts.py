"""Charts of the shipped counts on English PUD."""

from collections.abc import Sequence

import pandas as pd

from engine.models.catalogue import BASELINES
from engine.models.resolve import title_of
from engine.report import charts
from engine.report.charts import Chart
from engine.report.part import Part
from engine.tasks.evaluate.analyses.common.arcs import length_name
from engine.tasks.evaluate.analyses.recall_by_label import LABELS_DRAWN
from engine.tasks.replication.counts import shipped_counts, shipped_scores
from engine.tasks.replication.languages import ENGLISH_PUD, ENGLISH_SOURCE
from engine.tasks.replication.tables import PUD_SENTENCES


def titled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(model=table["model"].map(title_of))


def runs() -> dict[str, str]:
    """A name and a title for each model that has counts on English PUD."""
    scores = shipped_scores(ENGLISH_PUD)
    titles = {}
    for name, row in zip(_names(scores), scores.to_dict("records"), strict=True):
        notes = [f"context {row['context']}"] if row["context"] else []
        if row["sentences"] < PUD_SENTENCES:
            notes.append(f"sample of {row['sentences']}")
        titles[name] = title_of(row["model"]) + (f" ({', '.join(notes)})" if notes else "")
    return titles


def breakdowns(names: Sequence[str]) -> list[Part]:
    legend = charts.Legend(runs(), minor=BASELINES)
    lengths, labels = (_rows(table, names) for table in ("by_length", "by_label"))
    ticks = lengths["length"].map(length_name)
    commonest = labels.groupby("label")["gold_edges"].max().nlargest(LABELS_DRAWN).index
    drawn = pd.concat([labels[labels["label"] == label] for label in commonest])
    return [
        Part.of(
            "pud_recall_by_length",
            "Recall by arc length",
            lengths,
            ENGLISH_SOURCE,
            "The share of gold arcs of each length that were found.",
            Chart(charts.bars(lengths, ticks, "recall", legend, ("Length of the gold arc", "Recall"))),
            titles=legend.titles,
        ),
        Part.of(
            "pud_recall_by_label",
            "Recall by label",
            labels,
            ENGLISH_SOURCE,
            "Recall for the commonest relations. The adjacent baseline's is the share with length 1.",
            Chart(charts.bars(drawn, drawn["label"], "recall", legend, ("", "Recall"), lying=True)),
            titles=legend.titles,
        ),
    ]


def _rows(table: str, names: Sequence[str]) -> pd.DataFrame:
    rows = shipped_counts(table)
    rows = rows.assign(model=_names(rows)).drop(columns=["treebank", "context"])
    return rows[rows["model"].isin(names)].reset_index(drop=True)


def _names(rows: pd.DataFrame) -> pd.Series:
    return rows["model"] + rows["context"].map(lambda context: f"+context{context}" if context else "")
