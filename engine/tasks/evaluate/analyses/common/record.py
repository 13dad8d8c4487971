"""The record of an analysis: all that the pages, the files and the report know of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd
import plotly.graph_objects as go

from engine.corpus.comparison import ADJACENT, Comparison
from engine.report import charts
from engine.report.charts import Chart
from engine.report.compact import Compact, Condense
from engine.report.part import Part
from engine.report.tables import titled
from engine.tasks.evaluate.analyses.common.captions import counted_on, legend_of
from engine.tasks.evaluate.analyses.common.focus import Focus

PAPER = "Hoover, Du, Sordoni and O'Donnell (2021)"


@dataclass(frozen=True)
class Analysis:
    title: str
    explanation: str  # {noun} stands for "gold" or "reference"
    table: Callable[[Comparison], pd.DataFrame]
    chart: Callable[[Comparison, pd.DataFrame, charts.Legend], Chart] | None
    focus: Callable[..., Focus] | None  # the sentences behind a mark; with no chart, behind the picked models
    tab: str  # links name it by its first word
    citation: str = ""
    needs: str = "These sentences give nothing to count."  # said in place of an empty table
    needs_two_models: bool = False
    needs_versus: bool = False  # further treebanks or schemes
    needs_scores: bool = False  # so no baseline can be picked
    has_latex: bool = True
    compact: Condense | None = None  # what of its table a paper would print, if not all
    overview: Callable[[pd.DataFrame, charts.Legend], go.Figure] | None = None  # a figure, if it has no chart
    pages: tuple[str, ...] = ("corpus", "models")
    pickers: tuple[str, ...] = ()  # the page shows one model at a time, or a pair: a label for each
    toggle: str = ""  # the label of the switch that swaps it into another's tab
    comments: Callable[[Comparison], list[str]] | None = None  # the page groups by one of these at a time
    opens_table: bool = False
    takes_model_list: bool = False
    name: str = ""  # of its module and its files; the table fills it in

    def suits(self, comparison: Comparison) -> bool:
        return not self.lacks(comparison)

    def lacks(self, comparison: Comparison) -> str:
        if self.needs_two_models and len(comparison.chosen) < 2:
            return "two models or more"
        return (
            "another treebank or scheme, named by versus"
            if self.needs_versus and not comparison.versus
            else ""
        )

    def part(self, comparison: Comparison) -> Part:
        def draw(table: pd.DataFrame) -> Chart | None:
            if self.chart:
                return self.chart(comparison, table, legend_of(comparison))
            return Chart(self.overview(table, legend_of(comparison))) if self.overview else None

        return Part(
            self.title,
            partial(self.table, comparison),
            self.explanation.replace("{noun}", comparison.corpus.noun),
            draw if self.chart or self.overview else None,
            partial(self.condensed, comparison),
            is_long=not self.has_latex,
            lack=self.needs if self.suits(comparison) else f"It needs {self.lacks(comparison)}.",
            citation=self.citation,
            focus=partial(self.focus, comparison) if self.focus else None,
            name=self.name,
            source=counted_on(comparison),
            noun=comparison.corpus.noun,
            titles=comparison.titles,
        )

    def condensed(self, comparison: Comparison, table: pd.DataFrame) -> Compact:
        table = titled(table, comparison.titles)
        models = [comparison.titles[name] for name in (comparison.gold_name, *comparison.chosen, ADJACENT)]
        return self.compact(table, comparison.corpus.noun, models) if self.compact else Compact(table)
