"""A table with its figure, as a page shows it and as its files have it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from engine.errors import CpmiError
from engine.report.charts import Chart, has_whiskers
from engine.report.compact import Compact
from engine.report.latex import to_latex
from engine.report.printing.page import COLUMN_CM
from engine.report.tables import Source, titled, to_csv


@dataclass(frozen=True, eq=False)
class Part:
    """Its table and its chart are computed when they are first asked for."""

    title: str
    compute: Callable[[], pd.DataFrame]
    aid: str = ""  # how to read it
    draw: Callable[[pd.DataFrame], Chart | None] | None = None
    condense: Callable[[pd.DataFrame], Compact] | None = None  # what a paper would print, if not all
    _: KW_ONLY
    is_long: bool = False  # a row a sentence or a pair: it is written only as CSV
    lack: str = "There is nothing to count."  # said in place of an empty table
    citation: str = ""  # the publication that it follows
    focus: Callable[..., Any] | None = None  # from a row of its chart's points to the sentences behind it
    # A report fills these in for its parts.
    name: str = ""  # of its files
    source: Source = field(default_factory=Source)
    noun: str = "gold"  # what the treebank's trees may be called
    titles: Mapping[str, str] = field(default_factory=dict)  # of the models, for readers

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        table: pd.DataFrame,
        source: Source,
        aid: str = "",
        chart: Chart | None = None,
        **more: Any,
    ) -> "Part":
        """One that belongs to no report, and is already computed."""
        draw = (lambda _: chart) if chart else None
        return cls(title, lambda: table, aid, draw, name=name, source=source, **more)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.compute()

    @cached_property
    def chart(self) -> Chart | None:
        return self.draw(self.table) if self.draw and not self.table.empty else None

    @property
    def readable(self) -> pd.DataFrame:
        return titled(self.table, self.titles)

    @property
    def explanation(self) -> str:
        """How to read it, or why there is nothing to read."""
        return self.lack if self.table.empty else self.aid + (self.chart.note if self.chart else "")

    @property
    def interval_note(self) -> str:
        if not any(column.endswith("_low") for column in self.table.columns):
            return ""
        if self.chart and has_whiskers(self.chart.figure):
            return "Whiskers and brackets are 95% intervals."
        return "Brackets in the table are 95% intervals."

    def figure(self) -> go.Figure:
        if self.draw is None:
            raise CpmiError(f"“{self.title}” is a table without a figure.")
        if self.chart is None:
            raise CpmiError(f"“{self.title}” has nothing to draw. {self.lack}")
        return self.chart.figure

    def csv(self) -> str:
        return to_csv(self.table, self.source)

    def latex(self) -> str:
        """Every column, however wide that is."""
        return to_latex(self.readable, self.noun, self.source)

    def compact_latex(self, width_cm: float = COLUMN_CM) -> str:
        table, headings, intervals = self.condense(self.table) if self.condense else Compact(self.readable)
        return to_latex(table, self.noun, self.source, width_cm, headings, intervals)
