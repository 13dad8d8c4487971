"""The score matrix on a page: the engine's SVG, with a read-out, clicking and the arrow keys."""

from collections.abc import Callable

import streamlit as st

from engine.export.heatmap import heatmap_data
from engine.scoring.scores import Scores
from engine.sentence.files import MIRRORED_NOTE
from engine.treebank.sentence import Edge, Sentence
from engine.trees.decoding import Decoding, Matrix
from ui.components import show_component
from ui.sentence.pair import choose_pair, explained_pair
from ui.state import kept, remembered


def heatmap_panel(sentence: Sentence, scores: Scores, decoding: Decoding) -> None:
    symmetric = remembered("symmetrised", False)
    matrix = scores.pair_scores(decoding) if symmetric else scores.matrix
    edges, pair = scores.edges(decoding), explained_pair(scores, decoding)
    st.html(f"<style>.st-key-matrix {{ --words: {len(sentence)}; }}</style>")
    st.toggle(
        "Symmetrised",
        help="Show the one score for each pair that the tree is built from.",
        **kept("symmetrised"),
    )
    mirrored = scores.spec.left_to_right and not symmetric
    show_heatmap(
        sentence, matrix, scores.spec.score_name, "_heatmap", edges, pair, choose_pair, symmetric, mirrored
    )
    if mirrored:
        st.caption(MIRRORED_NOTE)


def show_heatmap(
    sentence: Sentence,
    matrix: Matrix,
    score_name: str,
    key: str,
    edges: frozenset[Edge] = frozenset(),
    chosen: Edge | None = None,
    on_cell: Callable[[Edge], None] | None = None,
    symmetric: bool = False,
    mirrored: bool = False,
) -> None:
    def clicked() -> None:
        match st.session_state[key].get("cell"):  # it comes from the browser, so it is checked
            case [int(low), int(high)] if on_cell and 0 <= low < high < len(sentence):
                on_cell((low, high))

    data = heatmap_data(sentence, matrix, score_name, edges, chosen, symmetric, mirrored)
    show_component("heatmap", key=key, data=data | {"clickable": on_cell is not None}, on_cell_change=clicked)
