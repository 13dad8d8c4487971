"""The Export menu: files of what is on the screen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from engine.scoring.scores import Scores
from engine.sentence.files import FORMATS, Export
from engine.sentence.result import Result
from ui.state import remembered

MENU_WIDTH = 420


def export_menu(result: Result, scored: Sequence[Scores], beside: Export | None) -> None:
    """`beside` is what the open tab shows, if that is more than this sentence under this model."""
    ready = bool(scored) and scored[0].complete
    with st.popover("Export", icon=":material/download:", disabled=not ready), st.container(width=MENU_WIDTH):
        if not ready:
            return
        export = Export(result.sentence, scored, result.setup.decoding)
        if beside:
            more = "Both sentences" if beside.pair else f"All {len(beside.scored)} models"
            if st.radio("What to export", (more, "The top figure alone"), horizontal=True) == more:
                export = beside
        export = replace(export, symmetrised=remembered("symmetrised", False))
        with st.container(horizontal=True, gap="xsmall"):
            for name, form in FORMATS.items():
                if name != "reference" or export.sentence.has_tree:
                    write = partial(form.of, export)
                    st.download_button(form.title, write, form.file_name, form.media_type, on_click="ignore")
        matrix = "The matrix is symmetrised, like the heatmap. " if export.symmetrised else ""
        st.caption(f"{matrix}To share this view, copy the page's address.")
