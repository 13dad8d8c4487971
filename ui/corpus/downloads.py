"""Download buttons. A file is made only when it is asked for."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from engine.extras import missing_extra
from engine.report.fonts import missing_font
from engine.report.printing.convert import MEDIA_TYPES, chart_file, chart_texts
from engine.report.printing.page import COLUMN_CM, TYPE_SIZE
from engine.report.tables import Source, to_csv, to_latex
from ui.text import plain


def table_downloads(
    name: str, table: pd.DataFrame, readable: pd.DataFrame, noun: str, source: Source | None = None
) -> None:
    download("CSV", lambda: to_csv(table, source), f"{name}.csv", "text/csv")
    download("LaTeX", lambda: to_latex(readable, noun, source), f"{name}.tex", "application/x-tex")


def print_downloads(stem: str, chart: go.Figure, table: Callable[[], str] | None = None) -> None:
    """The chart, and perhaps a compact table, at the size of a journal's column."""
    no_font = missing_font(chart_texts(chart))
    with st.popover("For print", icon=":material/print:"):
        with st.container(horizontal=True, gap="xsmall"):
            for kind, media_type in MEDIA_TYPES.items():
                if not no_font or (kind == "svg" and not missing_extra("print")):
                    download(kind.upper(), partial(chart_file, chart, kind), f"{stem}.{kind}", media_type)
            if table:
                download("Compact table", table, f"{stem}-compact.tex", "application/x-tex")
        st.caption(plain(no_font) or f"For a column of {COLUMN_CM} cm, with type of {TYPE_SIZE} pt.")


def file_stem(name: str, source: Source | None) -> str:
    """For a file that has no room inside to say where it comes from."""
    return re.sub(r"[^\w.@+]+", "-", " ".join((name, *(source.place.values() if source else ())))).strip("-")


def download(label: str, make: Callable[[], str | bytes], file_name: str, media_type: str) -> None:
    st.download_button(
        label, make, file_name, media_type, f"_get {file_name}", on_click="ignore", icon=":material/download:"
    )
