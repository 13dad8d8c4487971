"""Download buttons. A file is made only when it is asked for."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from engine.extras import missing_extra
from engine.report.fonts import missing_font
from engine.report.part import Part
from engine.report.printing.convert import MEDIA_TYPES, chart_texts, chart_writers
from engine.report.printing.page import COLUMN_CM, TYPE_SIZE
from engine.report.tables import Source
from ui.text import plain


def table_downloads(part: Part) -> None:
    download("CSV", part.csv, f"{part.name}.csv", "text/csv")
    download("LaTeX", part.latex, f"{part.name}.tex", "application/x-tex")


def print_downloads(stem: str, part: Part) -> None:
    """The chart, and perhaps a compact table, at the size of a journal's column."""
    no_font = missing_font(chart_texts(part.figure()))
    with st.popover("For print", icon=":material/print:"):
        with st.container(horizontal=True, gap="xsmall"):
            for kind, write in chart_writers(part.figure).items():
                if not no_font or (kind == "svg" and not missing_extra("print")):
                    download(kind.upper(), partial(write, COLUMN_CM), f"{stem}.{kind}", MEDIA_TYPES[kind])
            if part.condense:
                download("Compact table", part.compact_latex, f"{stem}-compact.tex", "application/x-tex")
        st.caption(plain(no_font) or f"For a column of {COLUMN_CM} cm, with type of {TYPE_SIZE} pt.")


def file_stem(name: str, source: Source) -> str:
    """For a file that has no room inside to say where it comes from."""
    return re.sub(r"[^\w.@+]+", "-", " ".join((name, *source.place.values()))).strip("-")


def download(label: str, make: Callable[[], str | bytes], file_name: str, media_type: str) -> None:
    st.download_button(
        label, make, file_name, media_type, f"_get {file_name}", on_click="ignore", icon=":material/download:"
    )
