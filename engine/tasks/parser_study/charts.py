"""The Schemes page's figures, each with its table and reading aid."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from engine.corpus.comparison import Comparison
from engine.report import charts
from engine.report.charts import Chart
from engine.report.diagram import Diagram, Tier, tree_tier
from engine.report.palette import GREY, MATCH, MISS
from engine.report.part import Part
from engine.report.tables import Source
from engine.report.text import plotly_text
from engine.schemes.rules import PAPER_RULES
from engine.schemes.transform import moved_words
from engine.stats.significance import is_real
from engine.tasks.evaluate.analyses.common.captions import counted_on, legend_of
from engine.tasks.parser_study import paper, tables
from engine.tasks.parser_study.margins import ALL_RULES
from engine.tasks.parser_study.results import ParserStudy
from engine.tasks.sentence.trees import tree_title
from engine.treebank.sentence import Sentence

POINTS = 100  # UAS is stored as a fraction of 1, and the paper speaks of points
BIN_POINTS = 0.5


def before_and_after(before: Sentence, after: Sentence, rules: Sequence[str]) -> Diagram:
    """The annotated tree above the words, the rewritten one below, with the arcs that moved highlighted."""
    moved = set(moved_words(before, after))

    def tier(sentence: Sentence, title: str) -> Tier:
        plain = tree_tier(sentence, title)
        return replace(plain, arcs=tuple(replace(arc, highlighted=arc.end in moved) for arc in plain.arcs))

    below = tier(after, f"After {', '.join(rules)}")
    return Diagram(before.words, before.punctuation, tier(before, tree_title(before)), (below,))


def margin_part(changes: pd.DataFrame, comparison: Comparison) -> Part:
    real = changes[is_real(changes["p_holm"])].replace({"rule": {ALL_RULES: "all together"}})
    groups = real.groupby(["model", real["change"].gt(0).map({True: "gains", False: "loses"})], sort=False)
    found = "; ".join(
        f"{comparison.titles[str(model)]} {way} under {', '.join(rows['rule'])}"
        for (model, way), rows in groups
    )
    aid = (
        "Where the margin grows, the rule helps the model more than it helps the adjacent baseline: that "
        "part of the model's disagreement was UD's choice of heads. "
        f"After Holm's correction, {found or 'no change is beyond chance'}."
    )
    titles = ("Rule", "Change in margin over adjacent")
    figure = charts.bars(changes, changes["rule"], "change", legend_of(comparison), titles)
    title, source = "Change in margin under each rule", counted_on(comparison)
    return Part.of(
        "margin_by_scheme",
        title,
        changes,
        source,
        aid,
        Chart(figure),
        noun=comparison.corpus.noun,
        titles=comparison.titles,
    )


def shipped_source(studies: Sequence[ParserStudy]) -> Source:
    return Source(f"UD 1.3 ({len(studies)} treebanks)", "test")


def difference_part(studies: Sequence[ParserStudy]) -> Part:
    table = tables.differences(studies)
    table = table[table["rule"].isin(PAPER_RULES)].reset_index(drop=True)
    points = POINTS * table["difference"]
    traces = [
        {"type": "histogram", "name": name, "x": side.tolist(), "marker": {"color": colour}}
        | {"xbins": {"start": -POINTS, "size": BIN_POINTS}}
        for name, side, colour in (
            ("higher under the rule", points[points < 0], MISS),
            ("higher on UD, or a tie", points[points >= 0], MATCH),
        )
    ]
    figure = charts.figure(
        traces,
        xaxis=charts.axis("UAS on UD minus UAS under the rule, in points"),
        yaxis=charts.axis("Treebank and rule pairs"),
        barmode="stack",
        bargap=0.05,
    )
    aid = "Each treebank and rule counts once. Right of 0, the parser's mean score is higher on UD."
    return Part.of(
        "parser_differences", "Differences in UAS", table, shipped_source(studies), aid, Chart(figure)
    )


def win_rate_part(studies: Sequence[ParserStudy]) -> Part:
    table = paper.win_rates(studies)
    table = table[table["rule"].isin(PAPER_RULES)]  # as in the headline and the histogram
    ticks = [f"{row.rule} ({row.configurations})" for row in table.itertuples()]
    aid = "For each rule of the paper (and its number of treebanks), how often UD has the higher score."
    figure = _beside_published(ticks, table, "ud_win_rate", "Share in which UD is higher")
    return Part.of(
        "parser_win_rates", "How often UD scores higher", table, shipped_source(studies), aid, Chart(figure)
    )


def coherence_part(studies: Sequence[ParserStudy]) -> Part:
    table = paper.coherence(studies)
    ticks = [measure.replace("_", " ") for measure in table["measure"]]
    better = table["measure"][is_real(table["p_holm"]) & (table["rate"] > paper.COIN)]
    aid = (
        "How often a learnability measure picks the scheme with the higher score. "
        f"After Holm's correction, {' and '.join(better) or 'none'} beats a coin."
    )
    figure = _beside_published(ticks, table, "rate", "Share picked rightly")
    return Part.of(
        "measure_coherence",
        "Do the measures pick the winner?",
        table,
        shipped_source(studies),
        aid,
        Chart(figure),
    )


def _beside_published(ticks: Sequence[str], table: pd.DataFrame, ours: str, title: str) -> charts.go.Figure:
    """The bars lie, so that long names stay apart on a phone."""
    traces = [
        {"type": "bar", "orientation": "h", "name": name, "x": table[column].tolist(), "marker": marker}
        | {"hovertemplate": "%{x:.1%}", "error_x": charts.whiskers(table, column)}
        for name, column, marker in (
            ("ours", ours, {"color": MATCH, "opacity": 0.6}),
            ("published", "published", {"color": GREY, "pattern": {"shape": "/"}}),
        )
    ]
    return charts.figure(
        traces,
        xaxis=charts.axis(title, range=[0, 1], tickformat=".0%", dtick=0.25, showgrid=True),
        yaxis=charts.downward([plotly_text(tick).replace(", ", ",<br>") for tick in ticks]),
        shapes=[charts.upright_rule(paper.COIN)],
    )
