"""The teacher's controls: setting a sentence, and taking the answers away."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from engine.errors import CpmiError
from engine.report.tables import to_csv
from engine.tasks.lesson import worked
from engine.tasks.lesson.answers import Question, answers_table, shares_table
from engine.tasks.lesson.gallery import gallery
from engine.tasks.sentence.input import choose, demo
from ui import treebanks
from ui.controls import menu
from ui.lesson.examples import MOST_EXAMPLES
from ui.runtime import server_policy
from ui.server.board import BOARD
from ui.state import change
from ui.text import show_error

SET, ANSWERS = "Set a sentence", "Answers"
TABLES = {
    "Each student's links (CSV)": (answers_table, "answers.csv"),
    "Each arc's share (CSV)": (shares_table, "shares.csv"),
}


def sentence_menu() -> None:
    popover = menu(SET, icon=":material/edit:", type="secondary" if BOARD.current else "primary")
    if not popover.open:
        return
    with popover, st.form("_set", border=False, width=480):
        st.selectbox(
            "From your examples or the lesson", _offered(), key="_set_listed", filter_mode="contains"
        )
        st.text_input("Or type one", key="_set_typed")
        if refusal := st.session_state.pop("_set_refusal", ""):
            show_error(refusal)
        st.form_submit_button("Set it for everyone", type="primary", on_click=_set)


def answers_menu() -> None:
    popover = menu(ANSWERS, icon=":material/download:", disabled=not BOARD.questions)
    if not popover.open:
        return
    with popover, st.container(width=320):
        for label, (table, name) in TABLES.items():
            st.download_button(label, partial(_csv, table), name, "text/csv", on_click="ignore")
        st.caption("Both hold every sentence that you have set. Answers last until the server stops.")
        is_sure = st.checkbox("I no longer need these answers")
        st.button("Clear them for a new class", disabled=not is_sure, on_click=_clear)


def _csv(table: Callable[[list[Question]], pd.DataFrame]) -> str:
    return to_csv(table(list(BOARD.questions.values())))


def _offered() -> list[str]:
    files = treebanks.own_treebanks().values()
    own = (sentence for file in files for sentence in file.sentences[:MOST_EXAMPLES])
    lesson = [worked.demo_scores()[name] for name in (*worked.DRAWING_SENTENCES, *worked.WORKED_SENTENCES)]
    lesson += (exhibit.scores for example in gallery() for exhibit in example.exhibits)
    earlier = (question.sentence for question in BOARD.questions.values())
    sentences = (*own, *(scores.sentence for scores in lesson), *earlier)
    return list(dict.fromkeys(sentence.text for sentence in sentences))


def _set() -> None:
    state = st.session_state
    text = state["_set_typed"].strip() or state["_set_listed"]
    try:
        choice = choose(text, "", [*treebanks.own_treebanks().values(), demo()])
        server_policy().check_words(len(choice.sentence))
        BOARD.ask(choice.normalized())
    except CpmiError as error:
        state["_set_refusal"] = str(error)
        return
    state[f"_menu {SET}"], state["_set_typed"] = False, ""
    change(sentence=None, show=None)


def _clear() -> None:
    BOARD.clear()
    st.session_state[f"_menu {ANSWERS}"] = False
    change(sentence=None, show=None)
