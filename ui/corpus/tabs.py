"""The analyses of one comparison as tabs, with the controls that their records ask for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from engine.corpus.comparison import Comparison
from engine.report.tables import titled
from engine.tasks.evaluate.analyses.common.record import Analysis
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named
from ui.corpus.display import show_part, show_table, show_tabs
from ui.corpus.downloads import download, table_downloads
from ui.corpus.sentences import show_sentences
from ui.model_picker import MAX_MODELS
from ui.runtime import policy
from ui.state import change, kept, remembered
from ui.text import plain

ROWS_SHOWN = 50


def show_analyses(
    page: str, key: str, comparison: Comparison, models_key: str, more: Mapping[str, Callable[[], None]] = {}
) -> None:
    """`key` is the tabs' link parameter. The Models page puts its own analyses first."""
    analyses = [
        each
        for each in map(analysis_named, ANALYSES)
        if page in each.pages or (each.needs_versus and comparison.versus)
    ]
    tabs: dict[str, list[Analysis]] = {}
    for analysis in sorted(analyses, key=lambda each: "corpus" in each.pages or each.needs_versus):
        tabs.setdefault(analysis.tab, []).append(analysis)
    first, *rest = ((tab, partial(_tab, comparison, models_key, *tabs[tab])) for tab in tabs)
    show_tabs(key, dict([first, *more.items(), *rest]))


def _tab(comparison: Comparison, models_key: str, analysis: Analysis, *variants: Analysis) -> None:
    if variants:
        analysis = _switched_on(variants) or analysis
    if analysis.takes_model_list and policy().may_name_models:
        _model_list(models_key)
    if analysis.comments and (comments := analysis.comments(comparison)):
        comparison = replace(comparison, comment=remembered("comment", comments[0], comments))
        st.selectbox("Group by the comment", comments, width=240, **kept("comment"))
    if not analysis.suits(comparison):
        st.info("This needs two models or more.", icon=":material/info:")
    elif analysis.chart:
        with st.container(horizontal=True):
            comparison = _picked(analysis, comparison)
        show_part(analysis.part(comparison), analysis.opens_table)
    else:
        _listing(analysis, comparison)


def _switched_on(variants: Sequence[Analysis]) -> Analysis | None:
    """Each switch turns the others off."""
    on = [each for each in variants if remembered(each.name, False)]
    with st.container(horizontal=True, gap="medium"):
        for variant in variants:
            others = {each.name: None for each in variants if each is not variant}
            st.toggle(variant.toggle or variant.title, on_change=change, kwargs=others, **kept(variant.name))
    return on[-1] if on else None


def _listing(analysis: Analysis, comparison: Comparison) -> None:
    """Without a chart, a tab lists its sentences, or else its first rows."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        comparison = _picked(analysis, comparison)
        part = analysis.part(comparison)
        focus = analysis.focus(comparison, *comparison.chosen) if analysis.focus else None
        rows = f"{analysis.explanation} The CSV file has all {len(part.table):,} rows"
        st.markdown(plain(f"{focus.title if focus else rows}."), width="stretch")
        if focus:
            table_downloads(part)
        else:
            download("CSV", part.csv, f"{analysis.name}.csv", "text/csv")
    if focus:
        show_sentences(focus, analysis.name)
    else:
        show_table(titled(part.table.head(ROWS_SHOWN), part.titles), part.noun)


def _picked(analysis: Analysis, comparison: Comparison) -> Comparison:
    """Narrowed to a model for each picker. A second one may be any other model or baseline."""
    names: Sequence[str] = comparison.scoring_models if analysis.needs_scores else comparison.chosen
    picked: list[str] = []
    for number, label in enumerate(analysis.pickers, 1):
        if len(names) > 1:
            key = f"{analysis.tab.lower() if analysis.toggle else analysis.name}_model{number}"  # one a tab
            name = remembered(key, names[0], names)
            st.selectbox(label, names, format_func=comparison.titles.__getitem__, width=240, **kept(key))
            names = [name]
        picked += names
        names = [name for name in comparison.names if name not in picked]
    return replace(comparison, chosen=tuple(picked)) if picked else comparison


def _model_list(models_key: str) -> None:
    def take_list() -> None:
        if names := [line.strip() for line in st.session_state["_checkpoints"].splitlines() if line.strip()]:
            change(**{models_key: list(dict.fromkeys(names))})

    with st.popover("Enter a list of checkpoints", icon=":material/list:"):
        example = "EleutherAI/pythia-70m@step1000\nEleutherAI/pythia-70m@step10000\nruns/checkpoint-500"
        label = f"Folders or Hugging Face revisions, one a line, up to {MAX_MODELS}"
        st.text_area(label, placeholder=example, key="_checkpoints", width=420)
        st.button("Compare these", on_click=take_list, type="primary")
