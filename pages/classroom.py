"""The teacher's view: who has joined, and what the class draws. Only a classroom's owner has this page."""

import streamlit as st

from engine.paths import ASSETS
from ui.classroom import controls
from ui.classroom.projection import VIEWS, project
from ui.lesson.drawing import find_trees
from ui.server.board import BOARD
from ui.state import kept, remembered

st.html(ASSETS / "web" / "classroom.css")
questions = BOARD.questions
question = questions.get(remembered("sentence", BOARD.current, questions))
view = remembered("show", "join", VIEWS)

with st.container(horizontal=True, vertical_alignment="center"):
    controls.sentence_menu()
    if question:
        st.segmented_control(
            "Show",
            list(VIEWS),
            format_func=VIEWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **kept("show"),
        )
    if len(questions) > 1:
        st.selectbox(
            "Sentence",
            list(questions),
            format_func=lambda name: f"{questions[name].number}. {questions[name].sentence.text}",
            label_visibility="collapsed",
            filter_mode=None,
            **kept("sentence"),
        )
    controls.answers_menu()

with st.container():
    if question:
        find_trees(question)
project(question, view)
