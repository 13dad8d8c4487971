"""The views that set models or languages beside each other, and the report of all views."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from engine.analyses import drill, overlap, perplexity, views
from engine.analyses.summary import describe
from engine.analyses.views import View, legend_of, nothing, titled
from engine.corpus.comparison import Comparison
from engine.corpus.study import Survey, left_out_note
from engine.export import charts, charts_of_points
from engine.export.report import to_report

NEEDS_TWO = "This needs two models or more."


def jaccard_view(comparison: Comparison) -> View:
    table, legend = overlap.jaccard(comparison), legend_of(comparison)
    cells = pd.concat([table, table.rename(columns={"model": "other", "other": "model"})], ignore_index=True)
    rows, columns = (cells[side].map(legend.title) for side in ("model", "other"))
    return View(
        "jaccard",
        "Overlap",
        "The Jaccard index: arcs that two sets of trees share, over arcs in either. Darker is more alike.",
        table,
        charts.heatmap(cells, rows, columns, "jaccard", legend),
        cells[["model", "other"]],
        partial(drill.unshared, comparison),
    )


def difference_view(comparison: Comparison) -> View:
    name, title = "paired_differences", "Paired differences"
    table, legend = overlap.paired_differences(comparison), legend_of(comparison)
    if table.empty:
        return nothing(name, title, NEEDS_TWO)
    ticks = (table["model"].map(legend.title) + " − " + table["other"].map(legend.title)).tolist()
    return View(
        name,
        title,
        "The first model's UUAS minus the second's, on the same sentences. Where a whisker crosses the "
        "dashed line, these sentences cannot tell the two apart.",
        table,
        charts.intervals(table, ticks, "difference", legend, "Difference in UUAS", 0),
        table[["model", "other"]],
        partial(drill.unshared, comparison),
    )


def checkpoint_view(comparison: Comparison) -> View:
    name, title = "checkpoints", "Along the list of models"
    if len(comparison.chosen) < 2:
        return nothing(name, title, NEEDS_TWO)
    table = perplexity.checkpoints(comparison)
    return View(
        name,
        title,
        "The models in the order chosen. For checkpoints of one training run: does UUAS go on rising while "
        "perplexity falls? Masked and left-to-right models' perplexities are not comparable.",
        table,
        charts_of_points.checkpoint_lines(table, legend_of(comparison)),
        table[["model"]],
        partial(drill.whole, comparison),
    )


def all_views(comparison: Comparison) -> list[View]:
    makers: tuple[Callable[[Comparison], View], ...] = (
        views.accuracy_view,
        views.length_view,
        views.label_view,
        partial(views.label_view, far_only=True),
        views.histogram_view,
        views.perplexity_view,
        views.grid_view,
        views.tag_view,
        views.distance_view,
        jaccard_view,
        *((difference_view, checkpoint_view) if len(comparison.chosen) > 1 else ()),
    )
    return [make(comparison) for make in makers]


def report(survey: Survey, comparison: Comparison, command: str) -> str:
    notes = (describe(survey, comparison), left_out_note(survey.left_out), *survey.corpus.warnings)
    sections = (replace(view, table=titled(view.table, comparison)) for view in all_views(comparison))
    return to_report(notes, command, sections, comparison.corpus.noun)
