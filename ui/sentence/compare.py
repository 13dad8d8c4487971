"""Side by side: one sentence under several models, and a minimal pair under one."""

from dataclasses import replace

import streamlit as st

from engine.tasks.sentence.compare import (
    models_to_compare,
    pair_changes,
    paired_with,
    preference,
    shared_arcs,
)
from engine.tasks.sentence.edit import from_link
from engine.tasks.sentence.files import Export
from engine.tasks.sentence.input import Choice, choose
from engine.tasks.sentence.result import Result
from engine.tasks.sentence.task import export_of, report
from engine.tasks.sentence.trees import diagram_of, number
from engine.treebank.sentence import Edge, Sentence
from ui.diagram import show_diagram
from ui.jobs import Jobs, show_failure
from ui.model_picker import models_picker
from ui.sentence import editing
from ui.sentence.choice import MAX_CHARACTERS, searched_treebanks, spelled
from ui.sentence.notices import show_warnings
from ui.sentence.offer import offer_instead
from ui.state import change, kept, remembered, setting
from ui.text import errors_shown, plain

SHIFTS_SHOWN = 5


def models_panel(result: Result, jobs: Jobs) -> Export | None:
    decoding = result.decoding
    others = []
    for spec in models_picker("Compare with", "with", models_to_compare(result.choice.language)):
        if spec.name != result.spec.name:
            with errors_shown():
                options = result.options.changed(model=spec)
                others.append(jobs.examine(result.choice, options, asks_to_download=True))
    jobs.wait_briefly(cancel_others=False)
    jobs.ask()
    show_warnings(_new_warnings(others, result))
    for at, other in enumerate(others):
        if other.model.error:
            show_failure(other.model, f"compared {at}")
    scored = [scores for each in (result, *others) for scores in each.drawable]
    if not others:
        st.caption("Choose one or more models to see their trees stacked under the same reference.")
    if len(scored) > 1:
        stacked, table = st.container(), st.container()
        with stacked:
            show_diagram(
                diagram_of(result.sentence, scored, decoding), "_stacked", screen_share=1, max_zoom=1.2
            )
        rows = [
            {"Model": first, "and": second, "Arcs in common": f"{shared} of {arcs}"}
            for first, second, shared, arcs in shared_arcs(scored, decoding)
        ]
        table.dataframe(rows, hide_index=True, width="content")
    complete = [report(each) for each in (result, *others) if each.drawable and each.scores.complete]
    return export_of(complete) if len(complete) > 1 else None


def pair_panel(result: Result, jobs: Jobs) -> Export | None:
    suggestion = _partner(result.choice)
    typed = remembered("other", "", lambda text: len(text) <= MAX_CHARACTERS)
    st.text_input(
        "A second sentence, a word or two apart from the first",
        placeholder=suggestion,
        on_change=lambda: change(other_tree=None),
        **kept("other"),
    )
    if not (typed.strip() or suggestion):
        st.caption("Copy the sentence here and change a word, to see which arcs move.")
        return None
    text = typed.strip() or suggestion
    choice = choose(
        text,
        setting("lang"),
        searched_treebanks(),
        already_split=result.options.words,
        likely=result.choice.language,
    )
    choice = paired_with(choice, result.choice)
    if tree := setting("other_tree"):
        choice = replace(choice, sentence=from_link(tree, choice.sentence))
    other = jobs.examine(spelled(choice), result.options)
    jobs.wait_briefly(cancel_others=False)
    if offer_instead(other, "second"):
        return None
    show_warnings(_new_warnings([other], result))
    if other.model.error:
        show_failure(other.model, "pair")
    if other.parse and other.parse.error:
        show_failure(other.parse, "pair's parser", "The second sentence has no reference tree. ")
    firsts, seconds, decoding = result.drawable, other.drawable, result.decoding
    if not (firsts and seconds and firsts[0].complete and seconds[0].complete):
        return None
    changes = pair_changes(firsts[0], seconds[0], decoding)
    if preferred := preference(firsts[0], seconds[0]):
        st.markdown(f"**{plain(firsts[0].spec.title)} prefers** {preferred}")
    sides = ((result, firsts, changes.lost), (other, seconds, changes.gained))
    row = st.container(horizontal=True, key="minimal-pair")
    for at, (side, scored, moved) in enumerate(sides):
        with row.container():
            diagram = diagram_of(side.sentence, scored, decoding, moved)
            editing.editable_diagram(diagram, f"_pair {at}", side, ("tree", "other_tree")[at], max_zoom=1.2)
            st.markdown(f"**Arcs only here:** {_links(side.sentence, sorted(moved)) or 'none'}")
    swaps = "; ".join(" → ".join(_isolated(each or "(nothing)") for each in swap) for swap in changes.words)
    st.markdown(f"**Words changed:** {plain(swaps) or 'none'}")
    shifts = (
        f"{_links(result.sentence, [pair])} from {number(old)} to {number(new)}"
        for pair, old, new in changes.shifts[:SHIFTS_SHOWN]
    )
    st.markdown(
        f"**Scores that moved most:** {'; '.join(shifts) or 'the two have no pair of words in common'}"
    )
    return export_of([report(result), report(other)], is_pair=True)


def _new_warnings(results: list[Result], first: Result) -> list[str]:
    """The first's stand at the top of the page."""
    shown = first.warnings
    return [
        each for each in dict.fromkeys(w for result in results for w in result.warnings) if each not in shown
    ]


def _partner(choice: Choice) -> str:
    """The other half of a treebank's minimal pair."""
    sentences = choice.treebank.sentences if choice.treebank else ()
    partner = choice.sentence.comment("pair")
    return next((each.text for each in sentences if partner and each.sent_id == partner), "")


def _links(sentence: Sentence, edges: list[Edge]) -> str:
    return plain(", ".join(" – ".join(_isolated(sentence.words[word]) for word in edge) for edge in edges))


def _isolated(words: str) -> str:
    """So that right-to-left words do not change places across an arrow or a dash."""
    return f"\N{FIRST STRONG ISOLATE}{words}\N{POP DIRECTIONAL ISOLATE}"
