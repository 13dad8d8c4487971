"""A part on a page: its reading aid, its clickable chart, its table and its downloads."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from engine.report.charts import Chart, least_width
from engine.report.html_page import chart_config
from engine.report.part import Part
from engine.report.tables import TABLE_STYLE, to_html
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


def show_part(part: Part, open_table: bool = False) -> None:
    if part.draw is None:
        _whole_table(part)
        return
    if part.chart is None:
        st.info(plain(part.lack), icon=":material/info:")
        return
    st.markdown(plain(part.explanation))
    _chart(part, part.chart)
    if open_table:
        show_table(part.readable.drop(columns=["sentences", "gold_edges"]), part.noun)
    with st.container(horizontal=True, vertical_alignment="center"):
        clicks = "" if part.chart.points.empty else "Click the chart for the sentences behind it. "
        credit = f" After {part.citation}." if part.citation else ""
        st.container().caption(f"{clicks}{part.interval_note}{credit}")
        table_downloads(part)
        print_downloads(file_stem(part.name, part.source), part)
    if not open_table:
        numbers = st.expander("The numbers", key=f"_numbers {part.name}", on_change="rerun")
        if numbers.open:
            with numbers:
                show_table(part.readable, part.noun)
    _drill(part, part.chart.points)


def show_table(table: pd.DataFrame, noun: str) -> None:
    st.html(f"<style>{TABLE_STYLE}</style>{to_html(table, noun)}")


def _whole_table(part: Part) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"**{plain(part.title)}**", width="stretch")
        table_downloads(part)
    show_table(part.readable, part.noun)
    if part.aid:
        st.caption(plain(part.aid))


def _chart(part: Part, chart: Chart) -> None:
    state = st.session_state
    key = f"_chart {part.name} {state.get('_clicks', 0)}"  # a new key clears the last click's selection

    def clicked() -> None:
        for point in state[key]["selection"]["points"]:
            match point.get("customdata"):  # it comes from the browser, so it is checked
                case int(row) if row in chart.points.index:
                    change(drill=_mark(part, chart.points.loc[[row]].to_numpy(object)[0].tolist()))
        state["_clicks"] = state.get("_clicks", 0) + 1

    config, frame = chart_config(file_stem(part.name, part.source)), f"chart-{part.name}"
    with st.container(key=frame, gap=None):
        if width := least_width(chart.figure):
            wide = f".st-key-{frame} > :has(.stPlotlyChart) {{ min-width: {width}px }}"
            st.html(f"<style>.st-key-{frame} {{ overflow: auto hidden }} {wide}</style>")
        st.plotly_chart(
            chart.figure,
            key=key,
            on_select=clicked,
            selection_mode="points",
            config=config,
            alt=part.title,
        )


def _drill(part: Part, points: pd.DataFrame) -> None:
    """The click is kept by its meaning, not its place, so it survives a chart that is still filling in."""
    clicked = remembered("drill", "")
    marks = points.to_numpy(object).tolist() if clicked else []
    values = next((values for values in marks if _mark(part, values) == clicked), None)
    if values is None or part.focus is None:
        return
    focus = part.focus(*values)

    @st.dialog(plain(focus.title), width="large", on_dismiss=_close)
    def sentences() -> None:
        show_sentences(focus, "drill")

    sentences()


def _mark(part: Part, values: list[object]) -> str:
    return "~".join(map(str, (part.name, *values)))


def _close() -> None:
    change(drill=None, **{f"drill_{name}": None for name in LIST_SETTINGS})
