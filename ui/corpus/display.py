"""An exhibit on a page: its reading aid, its clickable chart, its table and its downloads."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from engine.corpus.comparison import Comparison
from engine.report.charts import least_width
from engine.report.html_page import chart_config
from engine.report.tables import TABLE_STYLE, Source, to_html
from engine.tasks.evaluate.analyses.common.exhibit import Exhibit, counted_on, titled
from ui.controls import tab_bar
from ui.corpus.downloads import file_stem, print_downloads, table_downloads
from ui.corpus.sentences import LIST_SETTINGS, show_sentences
from ui.state import change, remembered
from ui.text import plain


def show_tabs(key: str, tabs: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is computed. The URL names it by its first word."""
    labels = {label.split()[0].lower(): label for label in tabs}
    name, panel = tab_bar(key, labels)
    with panel:
        tabs[labels[name]]()


def show_exhibit(
    exhibit: Exhibit,
    comparison: Comparison | None = None,
    open_table: bool = False,
    source: Source | None = None,
) -> None:
    """`source` is for a table that comes from no comparison, and does not name its treebanks itself."""
    if exhibit.figure is None:
        st.info(plain(exhibit.aid), icon=":material/info:")
        return
    noun = comparison.corpus.noun if comparison else "gold"
    readable = titled(exhibit.table, comparison) if comparison else exhibit.table
    source = counted_on(comparison) if comparison else source
    st.markdown(plain(exhibit.aid))
    _chart(exhibit, source)
    if open_table:
        show_table(readable.drop(columns=["sentences", "gold_edges"]), noun)
    with st.container(horizontal=True, vertical_alignment="center"):
        clicks = "" if exhibit.points.empty else "Click the chart for the sentences behind it. "
        credit = f" After {exhibit.source}." if exhibit.source else ""
        st.container().caption(f"{clicks}{exhibit.interval_note}{credit}")
        table_downloads(exhibit.name, exhibit.table, readable, noun, source)
        compact = exhibit.compact
        latex = (lambda: compact().latex(source)) if compact else None
        print_downloads(file_stem(exhibit.name, source), exhibit.figure, latex)
    if not open_table:
        numbers = st.expander("The numbers", key=f"_numbers {exhibit.name}", on_change="rerun")
        if numbers.open:
            with numbers:
                show_table(readable, noun)
    _drill(exhibit)


def show_table(table: pd.DataFrame, noun: str) -> None:
    st.html(f"<style>{TABLE_STYLE}</style>{to_html(table, noun)}")


def show_whole_table(
    title: str, name: str, table: pd.DataFrame, noun: str = "gold", source: Source | None = None
) -> None:
    """A table that has no chart, under its title and its downloads."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"**{title}**", width="stretch")
        table_downloads(name, table, table, noun, source)
    show_table(table, noun)


def _chart(exhibit: Exhibit, source: Source | None) -> None:
    state = st.session_state
    key = f"_chart {exhibit.name} {state.get('_clicks', 0)}"  # a new key clears the last click's selection

    def clicked() -> None:
        for point in state[key]["selection"]["points"]:
            match point.get("customdata"):  # it comes from the browser, so it is checked
                case int(row) if row in exhibit.points.index:
                    change(drill=_mark(exhibit, exhibit.points.loc[[row]].to_numpy(object)[0].tolist()))
        state["_clicks"] = state.get("_clicks", 0) + 1

    config, frame = chart_config(file_stem(exhibit.name, source)), f"chart-{exhibit.name}"
    with st.container(key=frame, gap=None):
        if width := least_width(exhibit.figure):
            wide = f".st-key-{frame} > :has(.stPlotlyChart) {{ min-width: {width}px }}"
            st.html(f"<style>.st-key-{frame} {{ overflow: auto hidden }} {wide}</style>")
        st.plotly_chart(
            exhibit.figure,
            key=key,
            on_select=clicked,
            selection_mode="points",
            config=config,
            alt=exhibit.title,
        )


def _drill(exhibit: Exhibit) -> None:
    """The click is kept by its meaning, not its place, so it survives a chart that is still filling in."""
    clicked = remembered("drill", "")
    marks = exhibit.points.to_numpy(object).tolist() if clicked else []
    values = next((values for values in marks if _mark(exhibit, values) == clicked), None)
    if values is None or exhibit.focus is None:
        return
    focus = exhibit.focus(*values)

    @st.dialog(plain(focus.title), width="large", on_dismiss=_close)
    def sentences() -> None:
        show_sentences(focus, "drill")

    sentences()


def _mark(exhibit: Exhibit, values: list[object]) -> str:
    return "~".join(map(str, (exhibit.name, *values)))


def _close() -> None:
    change(drill=None, **{f"drill_{name}": None for name in LIST_SETTINGS})
