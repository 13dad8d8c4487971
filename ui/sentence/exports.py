"""The Export menu: files of what is on the screen."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from engine.report.fonts import missing_font
from engine.report.text import visible
from engine.scoring.scores import Scores
from engine.tasks.sentence.files import FORMATS, Export
from engine.tasks.sentence.result import Result
from engine.tasks.sentence.task import export_of, report
from ui.text import plain

MENU_WIDTH = 420


def export_menu(result: Result, scored: Sequence[Scores], beside: Export | None) -> None:
    """`beside` is what the open tab shows, if that is more than this sentence under this model."""
    ready = bool(scored) and scored[0].complete
    with st.popover("Export", icon=":material/download:", disabled=not ready), st.container(width=MENU_WIDTH):
        if not ready:
            return
        export = export_of([report(result)])
        if beside:
            more = "Both sentences" if beside.pair else f"All {len(beside.scored)} models"
            if st.radio("What to export", (more, "The top figure alone"), horizontal=True) == more:
                export = beside
        no_font = missing_font(visible(word) for sentence in export.sentences for word in sentence.words)
        with st.container(horizontal=True, gap="xsmall"):
            for name, form in FORMATS.items():
                if name != "reference" or export.sentence.has_tree:
                    file = partial(form.of, export), form.file_name, form.media_type
                    is_refused = bool(no_font) and form.file_name.endswith((".pdf", ".png"))
                    st.download_button(form.title, *file, on_click="ignore", disabled=is_refused)
        if no_font:
            st.caption(plain(no_font))
        matrix = "The matrix is symmetrised, like the heatmap. " if export.symmetrised else ""
        st.caption(f"{matrix}To share this view, copy the page's address.")
