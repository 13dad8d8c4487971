"""The score matrix on a page: the engine's SVG, with a read-out, clicking and the arrow keys."""

import streamlit as st

from engine.report.heatmap import heatmap_data
from engine.scoring.scores import Scores
from engine.tasks.sentence.shown import caption_of, shown_matrix
from engine.treebank.sentence import Sentence
from engine.trees.decoding import Decoding
from ui.components import show_component
from ui.sentence.pair import choose_pair, explained_pair
from ui.state import kept


def heatmap_panel(sentence: Sentence, scores: Scores, decoding: Decoding, symmetric: bool) -> None:
    def clicked() -> None:
        match st.session_state["_heatmap"].get("cell"):  # it comes from the browser, so it is checked
            case [int(low), int(high)] if 0 <= low < high < len(sentence):
                choose_pair((low, high))

    matrix, caption = shown_matrix(scores, decoding, symmetric), caption_of(scores, decoding)
    edges, pair = scores.edges(decoding), explained_pair(scores, decoding)
    st.html(f"<style>.st-key-matrix {{ --words: {len(sentence)}; }}</style>")
    st.toggle(
        "Symmetrised",
        help="Show the one score for each pair that the tree is built from.",
        **kept("symmetrised"),
    )
    spec = scores.spec
    data = heatmap_data(sentence, matrix, spec.score_name, edges, pair, symmetric, caption, spec.is_directed)
    show_component("heatmap", key="_heatmap", data=data, on_cell_change=clicked)
    if spec.left_to_right and not symmetric:
        st.caption("This model reads from left to right, so only the scores below the diagonal are measured.")
