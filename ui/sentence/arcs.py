"""The Sentence page's main figure."""

import streamlit as st

from engine.report.layout import word_centres
from engine.scoring.scores import Scores
from engine.tasks.sentence.result import Result
from engine.tasks.sentence.trees import diagram_of
from ui.sentence import editing
from ui.sentence.pair import choose_pair, explained_pair

NARROWEST, WIDEST_BESIDE_TEXT = 480, 900  # a wider diagram may get a row to itself
HEIGHT_ABOVE_TEXT = 330


def show_arcs(result: Result, scored: list[Scores]) -> None:
    sentence, decoding = result.sentence, result.decoding
    pair = explained_pair(scored[0], decoding) if scored else None
    diagram = diagram_of(
        sentence, scored, decoding, frozenset([pair] if pair else []), result.options.surprisal
    )
    width = max(NARROWEST, word_centres(diagram)[1])
    st.html(f"<style>.st-key-sentence-page {{ --natural-width: {width:.0f}px; }}</style>")
    editing.editable_diagram(
        diagram,
        "_arcs",
        result,
        hint="Click an arc to see why it is there.",
        on_arc=choose_pair,
        screen_share=0.58,
        max_height=None if width <= WIDEST_BESIDE_TEXT else HEIGHT_ABOVE_TEXT,
    )
