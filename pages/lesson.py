"""A lesson for people who have not met PMI, in short steps with a live figure each."""

import streamlit as st

from engine.tasks.lesson.counts import LESSON_FILES
from engine.tasks.lesson.course import WIDE_STEPS
from engine.tasks.lesson.text import steps
from ui.lesson import course
from ui.lesson.stage import Stage
from ui.runtime import policy
from ui.state import remembered
from ui.text import errors_shown

name, slide = course.position()
step, presenting = steps()[name], remembered("present", False)
st.html(LESSON_FILES / "lesson.css")
if presenting:
    st.html(LESSON_FILES / "presenting.css")

with st.container(gap="xsmall"):
    if not presenting:
        course.step_bar()
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.header(step.title, anchor=False, width="stretch")

with st.container():
    if presenting or name in WIDE_STEPS:
        settings, words, figure = st.container(), st.container(key="lesson-words"), st.container()
    else:
        side, figure = st.columns([1, 2], gap="large")
        words, settings = side.container(key="lesson-words"), side.container()
    stage = Stage(slide - 1, presenting, words, settings)
    with figure, errors_shown():
        course.show_step(name, stage)

if not presenting:
    with heading.container(horizontal=True, width="content", gap="xsmall", key="lesson-buttons"):
        with st.popover("Terms", icon=":material/help:"):
            st.markdown(step.glossary)
        if not policy().answers_teacher:
            course.teacher_menu()
        course.move_buttons(name, slide)
course.listen_for_keys(name, slide, presenting)
