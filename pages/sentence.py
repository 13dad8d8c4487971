"""One sentence: the linguists' tree against the model's, and why."""

import streamlit as st

from engine.sentence.edit import with_head
from engine.sentence.trees import diagram_of
from ui.controls import tab_bar
from ui.diagram import show_diagram
from ui.jobs import Jobs
from ui.model_picker import model_summary, model_table
from ui.sentence import compare, editing, summary, why
from ui.sentence.choice import chosen_sentence, sentence_controls
from ui.sentence.settings import setup_controls
from ui.text import errors_shown

TABS = {
    "why": "Why this arc?",
    "edit": "Edit the reference",
    "models": "Compare models",
    "pair": "Minimal pair",
    "about": "About the models",
}

sentence_controls()
paragraph = st.container()
setup = setup_controls()
jobs = Jobs()
with paragraph:
    choice = chosen_sentence()
result = jobs.examine(choice, setup)
jobs.wait_briefly()
sentence, annotated, scored = result.sentence, result.annotated, result.drawable

with st.container(horizontal=True, vertical_alignment="center", key="score-row"):
    summary.score_row(result, scored)
    status = st.container(gap=None)
    status.caption(summary.origin_note(result))
    with st.container(horizontal=True, width="content"):
        editing.undo_buttons()
        summary.export_menu(sentence, result, scored)
with st.container():
    editing.show_refusal()
    summary.notices(result, scored)

pair = why.chosen_pair(sentence)
show_diagram(
    diagram_of(sentence, scored, setup.decoding, frozenset([pair] if pair else [])),
    "_arcs",
    on_arc=why.choose_pair,
    on_link=None
    if setup.rules
    else lambda word, head: editing.apply(lambda: with_head(annotated, word, head)),
    offer_root=True,
    hint="Click an arc to see why it is there."
    + ("" if setup.rules else " To correct the upper tree, click a word and then its head."),
)

tab, panel = tab_bar("tab", TABS)
with panel, errors_shown():
    if tab == "why" and scored and len(sentence.scored) > 1:
        why.why_panel(sentence, scored[0], setup.decoding, jobs)
    elif tab == "edit":
        editing.editors(annotated)
    elif tab == "models":
        compare.models_panel(result, jobs)
    elif tab == "pair":
        compare.pair_panel(result, jobs)
    elif tab == "about":
        st.markdown(model_summary(setup.spec))
        model_table()
with status:
    jobs.finish()
