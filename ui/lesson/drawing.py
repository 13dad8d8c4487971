"""Draw your tree, then reveal."""

from contextlib import suppress

import streamlit as st

from engine.errors import CpmiError
from engine.tasks.lesson import drawing, worked
from engine.tasks.lesson.text import phrases
from engine.treebank.sentence import Edge, Sentence
from ui.lesson.examples import own_scores, own_sentences, own_treebank
from ui.lesson.stage import Stage
from ui.state import change, current_link, kept, remembered
from ui.text import plain

MOST_LINKS = 200


def draw(stage: Stage) -> None:
    if current_link().get("drawn", [""])[-1].startswith("own-"):
        own_treebank()  # raises if the file is missing, or another sentence would stand in for its own
    offered = drawing.offered(own_sentences())
    name = remembered("drawn", worked.DRAWING_SENTENCES[0], offered)
    if not stage.presenting:
        stage.settings.selectbox(
            "Sentence",
            list(offered),
            format_func=lambda name: offered[name].text,
            on_change=lambda: change(links=[], slide=1),
            **kept("drawn"),
        )
    sentence, links = offered[name], _links(offered[name])
    if not stage.slide:
        _canvas(stage, sentence, links)
    else:
        scores = worked.demo_scores().get(name) or own_scores(sentence)
        stage.show(drawing.reveal(sentence, scores, frozenset(links)))


def _links(sentence: Sentence) -> list[Edge]:
    """They stand in the URL, so they are checked like clicks."""
    links: list[Edge] = []
    for written in remembered("links", list[str]())[:MOST_LINKS]:
        with suppress(CpmiError, ValueError):
            first, second = map(int, written.split("-"))
            links = worked.with_link(sentence, links, first, second)
    return links


def _canvas(stage: Stage, sentence: Sentence, links: list[Edge]) -> None:
    def toggle(first: int, second: int) -> None:
        try:
            changed = worked.with_link(sentence, links, first, second)
            change(links=[f"{low}-{high}" for low, high in changed])
        except CpmiError as error:
            st.toast(plain(str(error)), icon=":material/block:", duration="long")  # in view on any screen

    stage.write(drawing.instructions(sentence))
    with st.container(key="lesson-canvas", border=True, vertical_alignment="bottom"):
        stage.diagram(
            drawing.drawn(sentence, links),
            "canvas",
            on_arc=lambda edge: toggle(*edge),
            on_link=toggle,
            link_prompt=phrases()["prompt"],
            hint=phrases()["hint"],
        )
    if not stage.presenting:
        with st.container(horizontal=True, horizontal_alignment="center"):
            st.button(
                "Reveal",
                type="primary" if len(links) == len(sentence.scored) - 1 else "secondary",
                on_click=lambda: change(slide=2),
            )
            st.button("Start again", disabled=not links, on_click=lambda: change(links=[]))
