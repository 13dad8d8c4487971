"""Side by side: one sentence under several models, and a minimal pair under one."""

import streamlit as st

from engine.sentence.compare import pair_changes, shared_arcs
from engine.sentence.trees import diagram_of, number
from engine.treebank.sentence import Edge, Sentence
from ui.diagram import show_diagram
from ui.jobs import Jobs, show_failure
from ui.model_picker import models_picker
from ui.sentence.choice import MAX_CHARACTERS, choice_for
from ui.sentence.view import View
from ui.state import kept, remembered
from ui.text import plain, show_error

SHIFTS_SHOWN = 5


def models_panel(view: View, jobs: Jobs) -> None:
    decoding = view.setup.decoding
    tickets = [view.ticket]
    for spec in models_picker("Compare with", "with", ["bert-base", "distilgpt2"]):
        if decoding.absolute and spec.forbids_absolute:
            show_error(spec.refusals()["abs"])
        elif spec.name != view.setup.spec.name:
            tickets.append(view.ticket_for(spec))
    jobs.wait_briefly(cancel_others=False)
    for at, ticket in enumerate(tickets[1:]):
        if ticket.error:
            show_failure(ticket, f"compared {at}")
    scored = [scores for ticket in tickets for scores in view.drawable(ticket)]
    if len(tickets) < 2:
        st.caption("Choose one or more models to see their trees stacked under the same reference.")
    if len(scored) > 1:
        stacked, table = st.columns([2, 1], gap="large")
        with stacked:
            show_diagram(
                diagram_of(view.sentence, scored, decoding), "_stacked", screen_share=1, max_zoom=1.2
            )
        rows = [
            {"Model": first, "and": second, "Arcs in common": f"{shared} of {arcs}"}
            for first, second, shared, arcs in shared_arcs(scored, decoding)
        ]
        table.dataframe(rows, hide_index=True)


def pair_panel(view: View, jobs: Jobs) -> None:
    suggestion = _partner(view)
    typed = remembered("other", "", lambda text: len(text) <= MAX_CHARACTERS)
    st.text_input(
        "A second sentence, a word or two apart from the first", placeholder=suggestion, **kept("other")
    )
    if not (typed.strip() or suggestion):
        st.caption("Copy the sentence here and change a word, to see which arcs move.")
        return
    other = View(choice_for(typed.strip() or suggestion, view.choice.language), view.setup, jobs)
    jobs.wait_briefly(cancel_others=False)
    if other.ticket.error:
        show_failure(other.ticket, "pair")
    firsts, seconds, decoding = view.drawable(), other.drawable(), view.setup.decoding
    if not (firsts and seconds and firsts[0].complete and seconds[0].complete):
        return
    changes = pair_changes(firsts[0], seconds[0], decoding)
    sides = ((view, firsts, changes.lost), (other, seconds, changes.gained))
    for at, (column, (side, scored, moved)) in enumerate(zip(st.columns(2), sides, strict=True)):
        with column:
            show_diagram(diagram_of(side.sentence, scored, decoding, moved), f"_pair {at}", max_zoom=1.2)
            st.markdown(f"**Arcs only here:** {_links(side.sentence, sorted(moved)) or 'none'}")
    swaps = "; ".join(f"{old or '(nothing)'} → {new or '(nothing)'}" for old, new in changes.words)
    st.markdown(f"**Words changed:** {plain(swaps) or 'none'}")
    shifts = (
        f"{_links(view.sentence, [pair])} from {number(old)} to {number(new)}"
        for pair, old, new in changes.shifts[:SHIFTS_SHOWN]
    )
    st.markdown(
        f"**Scores that moved most:** {'; '.join(shifts) or 'the two have no pair of words in common'}"
    )


def _partner(view: View) -> str:
    """The other half of a treebank's minimal pair."""
    treebank, partner = view.choice.treebank, view.choice.sentence.comment("pair")
    return (
        next((s.text for s in treebank.sentences if s.sent_id == partner), "") if treebank and partner else ""
    )


def _links(sentence: Sentence, edges: list[Edge]) -> str:
    return plain(", ".join(f"{sentence.words[low]} – {sentence.words[high]}" for low, high in edges))
