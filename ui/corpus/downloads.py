"""Download buttons. A file is made only when it is asked for."""

import re
from collections.abc import Callable

import pandas as pd
import streamlit as st

from engine.export.tables import Source, to_csv, to_latex


def table_downloads(
    name: str, table: pd.DataFrame, readable: pd.DataFrame, noun: str, source: Source | None = None
) -> None:
    download("CSV", lambda: to_csv(table, source), f"{name}.csv", "text/csv")
    download("LaTeX", lambda: to_latex(readable, noun, source), f"{name}.tex", "application/x-tex")


def file_stem(name: str, source: Source | None) -> str:
    """For a file that has no room inside to say where it comes from."""
    return re.sub(r"[^\w.@+]+", "-", " ".join((name, *(source or ())))).strip("-")


def download(label: str, make: Callable[[], str], file_name: str, media_type: str) -> None:
    st.download_button(
        label, make, file_name, media_type, f"_get {file_name}", on_click="ignore", icon=":material/download:"
    )
