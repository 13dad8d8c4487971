"""Each analysis with its chart, its reading aid and what a click on it leads to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from engine.analyses import accuracy, breakdowns, distance, drill, perplexity
from engine.analyses.drill import Focus
from engine.corpus.comparison import ADJACENT, Comparison
from engine.export import charts, charts_of_points
from engine.export.charts import Legend
from engine.export.report import Section

LABELS_DRAWN, TAG_PAIRS_DRAWN, POINTS_DRAWN = 20, 15, 1000


@dataclass(frozen=True, eq=False)
class View(Section):
    # `focus` takes the values of a row of `points`, whose index is the marks' `customdata`.
    points: pd.DataFrame = field(default_factory=pd.DataFrame)
    focus: Callable[..., Focus] | None = None

    @property
    def interval_note(self) -> str:
        if self.figure is None or not any(column.endswith("_low") for column in self.table.columns):
            return ""
        if charts.has_whiskers(self.figure):
            return "Whiskers and brackets are 95% intervals."
        return "Brackets in the table are 95% intervals."


def nothing(name: str, title: str, why: str) -> View:
    return View(name, title, why, pd.DataFrame(), None)


def legend_of(comparison: Comparison) -> Legend:
    minor = set(comparison.names) - set(comparison.chosen)
    return Legend(comparison.titles, comparison.corpus.noun, minor)


def titled(table: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    """With the models' titles in place of their names, for readers."""
    return table.assign(**{c: table[c].map(comparison.titles) for c in ("model", "other") if c in table})


def accuracy_view(comparison: Comparison) -> View:
    table, legend = accuracy.accuracy(comparison), legend_of(comparison)
    ticks = [legend.title(name) for name in table["model"]]
    rule = table.loc[table["model"] == ADJACENT, "uuas"].item()
    aid = (
        f"UUAS is the share of {legend.noun} arcs that a tree has. A model says something about syntax only "
        "if it clears the dashed line, which just links each word to the next."
    )
    figure = charts.intervals(table, ticks, "uuas", legend, "UUAS", rule)
    return View(
        "accuracy", "Accuracy", aid, table, figure, table[["model"]], partial(drill.whole, comparison)
    )


def length_view(comparison: Comparison) -> View:
    table, legend = breakdowns.recall_by_length(comparison), legend_of(comparison)
    titles = (f"Length of the {legend.noun} arc (number of arcs)", "Recall")
    ticks = _lengths(table) + table["gold_edges"].map(" ({:,})".format)
    return View(
        "recall_by_length",
        "Recall by arc length",
        f"The share of {legend.noun} arcs of each length that were found. Only a bar that stands above the "
        "random baselines' marks beats chance.",
        table,
        charts.bars(table, ticks, "recall", legend, titles),
        table[["model", "length"]],
        partial(drill.gold_of_length, comparison),
    )


def label_view(comparison: Comparison, far_only: bool = False) -> View:
    name, title = (
        "recall_by_label" + "_far" * far_only,
        "Recall by label" + ", without adjacent arcs" * far_only,
    )
    table = breakdowns.recall_by_label(comparison, far_only)
    if table.empty:
        lack = "no labelled arc longer than 1" if far_only else "no relation labels (the DEPREL column is _)"
        return nothing(name, title, f"These sentences have {lack}.")
    drawn = table[table["label"].isin(table["label"].unique()[:LABELS_DRAWN])]
    ticks = pd.Series(
        [f"{row.label} ({row.gold_edges:,}; {row.mean_length:.1f})" for row in drawn.itertuples()]
    )
    return View(
        name,
        title,
        "Recall for the commonest relations (count; mean length). Short ones are easy, so compare with the "
        "baselines' marks.",
        table,
        charts.bars(drawn, ticks, "recall", legend_of(comparison), ("", "Recall"), lying=True),
        table[["model", "label"]],
        partial(drill.gold_with_label, comparison, far_only=far_only),
    )


def histogram_view(comparison: Comparison) -> View:
    table, legend = breakdowns.length_histogram(comparison), legend_of(comparison)
    drawn = table[~table["model"].isin(legend.minor)]
    return View(
        "length_histogram",
        "Arc lengths",
        f"How long the arcs are, right or wrong. A model whose first bar tops the {legend.noun} trees' "
        "links neighbours too often.",
        table,
        charts.bars(drawn, _lengths(drawn), "share", legend, ("Arc length", "Share of all arcs")),
        table[["model", "length"]],
        partial(drill.edges_of_length, comparison),
    )


def perplexity_view(comparison: Comparison) -> View:
    name, title = "perplexity_fit", "UUAS against perplexity"
    fits = perplexity.perplexity_fit(comparison)
    if fits.empty:
        why = (
            f"The fit needs a model that predicts words, and {perplexity.FEWEST_POINTS} sentences with arcs."
        )
        return nothing(name, title, why)
    step = -(-len(comparison) // POINTS_DRAWN)
    parts = [perplexity.perplexity_points(comparison, model)[::step] for model in fits["model"]]
    points = pd.concat(parts).reset_index(names="row")
    aid = "A dot is a sentence. A flat line and an R² near 0 mean that a surer model finds no more arcs."
    aid += f" One sentence in {step} is drawn; the fit uses all." * (step > 1)
    figure = charts_of_points.scatter_with_fits(points, fits, legend_of(comparison))
    focus = partial(drill.one_sentence, comparison)
    return View(name, title, aid, fits, figure, points[["model", "sent_id"]], focus)


def grid_view(comparison: Comparison, names: tuple[str, ...] | None = None) -> View:
    name, title = "decoding_grid", "Decoder × symmetrisation × sign"
    table, legend = accuracy.decoding_grid(comparison, names), legend_of(comparison)
    if table.empty:
        return nothing(
            name, title, "Baselines and parsers give their own trees, so there is no decoding to vary."
        )
    rows = table["model"].map(legend.title) + ", " + table["decoder"].str.capitalize()
    return View(
        name,
        title,
        "UUAS under every way of turning the same scores into a tree; darker is higher. The adjacent "
        f"baseline scores {table['uuas'][0] - table['margin'][0]:.3f} in every cell.",
        table,
        charts.heatmap(table, rows, table["symmetrize"] + "<br>" + table["sign"], "uuas", legend),
        table[["model", "decoder", "symmetrize", "sign"]],
        partial(drill.decoded_by, comparison),
    )


def tag_view(comparison: Comparison) -> View:
    name, title = "wrong_tag_pairs", "Wrong links by part of speech"
    table = breakdowns.wrong_tag_pairs(comparison)
    if table.empty:
        why = "There is nothing to count: these sentences have no part-of-speech tags, or no link is wrong."
        return nothing(name, title, why)
    drawn = table.groupby("model", sort=False).head(TAG_PAIRS_DRAWN)
    ticks = drawn["left"] + " – " + drawn["right"]
    return View(
        name,
        title,
        f"The tags at the two ends, left word first, of links that the {comparison.corpus.noun} tree lacks. "
        "Point at a bar to see how often such a link is wrong.",
        table,
        charts.bars(drawn, ticks, "wrong", legend_of(comparison), ("", "Wrong links"), lying=True),
        table[["model", "left", "right"]],
        partial(drill.wrong_between, comparison),
    )


def distance_view(comparison: Comparison) -> View:
    name, title, noun = "score_by_distance", "Scores at equal distance", comparison.corpus.noun
    table = distance.score_by_distance(comparison)
    if table.empty:
        return nothing(name, title, "Baselines give trees but no scores. Choose a model.")
    sides = (
        table.set_axis(table.columns.str.removeprefix(f"{side}_"), axis=1).assign(kind=kind)
        for side, kind in (("gold", noun), ("other", "other"))
    )
    columns = ["model", "kind", "distance", "pairs", "mean", "mean_low", "mean_high"]
    points = pd.concat(sides, ignore_index=True)[columns].query("pairs > 0")
    scores = {comparison.spec(model).score_name for model in comparison.scoring_models}
    measure = (
        f"Mean {'absolute ' * comparison.decoding.absolute}{scores.pop() if len(scores) == 1 else 'score'}"
    )
    return View(
        name,
        title,
        f"Near words score high whatever their relation. The gap between {noun} pairs (solid) and other "
        "pairs as far apart (dotted) is what distance alone cannot explain.",
        table,
        charts_of_points.distance_lines(points, legend_of(comparison), measure),
        points[["model", "distance", "kind"]],
        partial(drill.at_distance, comparison),
    )


def _lengths(table: pd.DataFrame) -> pd.Series:
    return table["length"].map(drill.length_name)
