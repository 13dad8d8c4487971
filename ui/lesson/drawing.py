"""Draw your tree, then reveal."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import streamlit as st

from engine.errors import CpmiError
from engine.tasks.lesson import drawing, worked
from engine.tasks.lesson.answers import HANDED_IN, Question
from engine.tasks.lesson.text import phrases
from engine.tasks.sentence.options import OUR_PARSER
from engine.treebank.load import DEMO
from engine.treebank.sentence import Edge, Sentence
from ui.lesson.examples import examined, own_scores, own_sentences, own_treebank
from ui.lesson.stage import Stage
from ui.runtime import policy, visitor
from ui.server.board import BOARD
from ui.state import change, current_link, kept, remembered, setting
from ui.text import plain

MOST_LINKS = 200


class _Pad(NamedTuple):
    """Where a drawing is kept. A student's answer is on the server, and any other is in the link."""

    read: Callable[[], list[Edge]]
    keep: Callable[[list[Edge]], None]
    is_final: bool = False


def draw(stage: Stage) -> None:
    if current_link().get("drawn", [""])[-1].startswith("own-"):
        own_treebank()  # raises if the file is missing, or another sentence would stand in for its own
    questions = BOARD.questions
    offered = {name: each.sentence for name, each in questions.items()} | drawing.offered(own_sentences())
    name = _chosen(offered)
    if not stage.presenting:
        stage.settings.selectbox(
            "Sentence",
            list(offered),
            format_func=lambda name: "For the class: " * (name in questions) + offered[name].text,
            on_change=lambda: change(links=[], slide=1),
            **kept("drawn"),
        )
    sentence, question = offered[name], questions.get(name)
    pad = _Pad(partial(_links, sentence), lambda links: change(links=[f"{a}-{b}" for a, b in links]))
    if question and policy().answers_teacher:
        BOARD.note_opened(name, student := visitor())
        is_final = question.is_handed_in(student)
        pad = _Pad(partial(question.drawing, student), partial(question.answer, student), is_final)
    if not stage.slide:
        stage.write(drawing.instructions(sentence))
        if question and policy().answers_teacher:
            st.caption(HANDED_IN if pad.is_final else "Each link counts at once, without your name.")
            st.fragment(_canvas)(stage, sentence, pad)  # a whole class draws at the same time
        else:
            _canvas(stage, sentence, pad)
    elif question:
        _reveal_question(stage, question, frozenset(pad.read()))
    else:
        scores = worked.demo_scores().get(name) or own_scores(sentence)
        stage.show(drawing.reveal(sentence, scores, frozenset(pad.read())))


def find_trees(question: Question) -> None:
    """Gives it the reference tree and the model's. Their progress is drawn here."""
    choice = question.choice
    if choice.treebank and choice.treebank.name == DEMO:  # as in the lesson, it needs no model
        question.scores = worked.demo_scores()[choice.sentence.sent_id]
    elif result := examined(choice, OUR_PARSER):
        question.sentence = result.sentence
        if result.scores.complete:
            question.scores = result.scores


def _chosen(offered: Collection[str]) -> str:
    """A student starts on the teacher's sentence. The next one that is set does not push it aside."""
    first, is_begun = worked.DRAWING_SENTENCES[0], remembered("links", list[str]())
    asked = BOARD.current if policy().answers_teacher and not is_begun else ""
    default = st.session_state.setdefault("_first_drawn", asked)
    return remembered("drawn", default if default in offered else first, offered)


def _links(sentence: Sentence) -> list[Edge]:
    """They stand in the URL, so they are checked like clicks."""
    links: list[Edge] = []
    for written in setting("links")[:MOST_LINKS]:
        with suppress(CpmiError, ValueError):
            first, second = map(int, written.split("-"))
            links = worked.with_link(sentence, links, first, second)
    return links


def _canvas(stage: Stage, sentence: Sentence, pad: _Pad) -> None:
    def edit(changed: Callable[[], list[Edge]]) -> None:
        try:
            pad.keep(changed())
        except CpmiError as error:
            st.session_state["_refused_link"] = str(error)  # a fragment's callback may not draw

    def toggle(first: int, second: int) -> None:
        edit(lambda: worked.with_link(sentence, pad.read(), first, second))

    if refusal := st.session_state.pop("_refused_link", ""):
        st.toast(plain(refusal), icon=":material/block:", duration="long")  # in view on any screen
    links = pad.read()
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
            if st.button("Reveal", type="primary" if len(links) == len(sentence.scored) - 1 else "secondary"):
                change(slide=2)
                st.rerun()
            st.button("Start again", disabled=pad.is_final or not links, on_click=edit, args=(list,))


def _reveal_question(stage: Stage, question: Question, links: frozenset[Edge]) -> None:
    find_trees(question)
    if question.sentence.has_tree:
        question.hand_in(visitor())
        stage.show(drawing.reveal(question.sentence, question.scores, links))
    else:
        stage.say("This sentence has no reference tree yet to compare yours with.")
