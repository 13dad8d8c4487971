"""A result as a reader meets it: a chart with its table, and the sentences that a click leads to."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts
from engine.report.compact import Compact
from engine.report.html_page import Section
from engine.report.tables import Source, source_of
from engine.tasks.evaluate.analyses.common.focus import Focus
from engine.trees.decoding import DEFAULT_DECODING


@dataclass(frozen=True, eq=False)
class Exhibit(Section):
    # `focus` takes the values of a row of `points`, whose index is the marks' `customdata`.
    points: pd.DataFrame = field(default_factory=pd.DataFrame)
    focus: Callable[..., Focus] | None = None
    compact: Callable[[], Compact] | None = field(default=None, kw_only=True)

    @property
    def interval_note(self) -> str:
        if self.figure is None or not any(column.endswith("_low") for column in self.table.columns):
            return ""
        if charts.has_whiskers(self.figure):
            return "Whiskers and brackets are 95% intervals."
        return "Brackets in the table are 95% intervals."


def legend_of(comparison: Comparison) -> charts.Legend:
    minor = set(comparison.names) - set(comparison.chosen)
    return charts.Legend(comparison.titles, comparison.corpus.noun, minor)


def counted_on(comparison: Comparison) -> Source:
    if comparison.source:
        return comparison.source
    treebank, ledgers = comparison.corpus.source, comparison.ledgers.values()
    context = max(each.settings.context * each.spec.reads_context for each in ledgers)
    return source_of(treebank, comparison.corpus.scheme.names)._replace(
        spelling="" if treebank.normalized else "as written",
        context=f"{context} words" if context else "",
        decoding="" if comparison.decoding == DEFAULT_DECODING else str(comparison.decoding),
    )


def titled(table: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    """With the models' titles in place of their names, for readers."""
    return table.assign(**{c: table[c].map(comparison.titles) for c in ("model", "other") if c in table})
