"""What the teacher projects. It is drawn anew as the answers come in."""

from html import escape

import streamlit as st

from engine.jobs.estimates import backlog
from engine.report.diagram import Diagram
from engine.scoring.cost import duration
from engine.tasks.lesson.answers import RARE, Question, class_diagram
from engine.tasks.sentence.trees import diagram_of
from ui.diagram import show_diagram
from ui.runtime import invitation, room, worker

REDRAW_S = 2
VIEWS = {"join": "Join and draw", "arcs": "The class's arcs", "compare": "Compare"}


@st.fragment(run_every=REDRAW_S)
def project(question: Question | None, view: str) -> None:
    _counts(question)
    if not question or view == "join":
        _invitation(question)
        return
    notes = ["An arc is as thick as its share of those who have drawn a link."]
    if view == "arcs":
        _diagram(class_diagram(question), "class")
    else:
        ours, theirs = st.columns(2, gap="large", vertical_alignment="center")
        with ours:
            _diagram(class_diagram(question, judged=True), "class")
        with theirs:
            _diagram(diagram_of(question.sentence, [question.scores] if question.scores else []), "trees")
        notes.append("The class's score is their average.")
    if any(share < RARE for share in question.shares().values()):
        notes.append(f"Arcs under {RARE:.0%} are only in the downloads.")
    st.caption(" ".join(notes), text_alignment="center")


def _counts(question: Question | None) -> None:
    waiting, seconds = backlog(worker())
    counts: dict[str, int | str] = {"Joined": room().joined}
    if question:
        counts |= {"Answered": len(question.answers), "Finished": question.finished}
    counts["Queue for the models"] = f"{waiting} waiting, {duration(seconds)}" if waiting else "Empty"
    with st.container(horizontal=True, gap="medium"):
        for label, count in counts.items():
            st.metric(label, count, width="content")


def _invitation(question: Question | None) -> None:
    invited = invitation()
    code, words = st.columns([1, 2], gap="large", vertical_alignment="center")
    code.container(key="class-qr").image(invited.svg, width="stretch")
    task = (
        f"<p>Then draw the tree of</p><h2 dir='auto'>{escape(question.sentence.text)}</h2>"
        if question
        else ""
    )
    words.html(
        f"<div class='invitation'><p>Scan the code, or open <b>{escape(invited.address)}</b> and type</p>"
        f"<p class='code'>{escape(invited.code)}</p>{task}</div>"
    )


def _diagram(diagram: Diagram, name: str) -> None:
    show_diagram(diagram, f"_class {name}", screen_share=0.6, max_zoom=3.2)
