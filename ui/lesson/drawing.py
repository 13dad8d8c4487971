"""Draw your tree, then reveal."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from engine.errors import CpmiError
from engine.report.diagram import Arc, Tier
from engine.scoring.scores import Scores
from engine.tasks.lesson import worked
from engine.tasks.lesson.text import verdict, without_model
from engine.tasks.sentence.trees import diagram_of
from engine.treebank.sentence import Edge, Sentence
from engine.trees.baselines import adjacent
from engine.trees.metrics import agreement
from ui.lesson.examples import own_scores, own_sentences, own_treebank
from ui.lesson.stage import Stage
from ui.state import change, current_link, kept, remembered
from ui.text import plain

MOST_LINKS = 200


def draw(stage: Stage) -> None:
    if current_link().get("drawn", [""])[-1].startswith("own-"):
        own_treebank()  # raises if the file is missing, or another sentence would stand in for its own
    own = {f"own-{at + 1}": each for at, each in enumerate(own_sentences()) if each.has_tree and each.edges}
    offered = {name: worked.demo_scores()[name].sentence for name in worked.DRAWING_SENTENCES} | own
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
        scores = own_scores(sentence) if name in own else worked.demo_scores()[name]
        _reveal(stage, sentence, scores, frozenset(links))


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

    arcs = len(sentence.scored) - 1
    stage.tell(words=len(sentence.scored), arcs=arcs)
    tier = Tier(f"Your tree: {len(links)} of {arcs} links", tuple(Arc(*link, weight=0.5) for link in links))
    with st.container(key="lesson-canvas", border=True, vertical_alignment="bottom"):
        stage.diagram(
            worked.one_tree(sentence, tier),
            "canvas",
            on_arc=lambda edge: toggle(*edge),
            on_link=toggle,
            link_prompt="Now click its partner.",
            hint="Click two words to link them, or a link to remove it. Tab and Enter work too.",
        )
    if not stage.presenting:
        with st.container(horizontal=True, horizontal_alignment="center"):
            st.button(
                "Reveal",
                type="primary" if len(links) == arcs else "secondary",
                on_click=lambda: change(slide=2),
            )
            st.button("Start again", disabled=not links, on_click=lambda: change(links=[]))


def _reveal(stage: Stage, sentence: Sentence, scores: Scores | None, links: frozenset[Edge]) -> None:
    """The student's score does not wait for the model's."""
    yours, noun = agreement(sentence, links), sentence.noun
    arcs, trees = yours.gold_edges, {"You": links}
    if scores:
        model = agreement(sentence, scores.edges())
        trees[scores.spec.title] = scores.edges()
        stage.tell(
            yours=yours.correct,
            arcs=arcs,
            correct=model.correct,
            near=yours.near_gold,
            noun=noun,
            verdict=verdict(len(links), yours.correct, model.correct, arcs).format(noun=noun),
        )
    else:
        stage.say(without_model(yours.correct, yours.near_gold, arcs))
    trees[worked.BASELINE] = adjacent(sentence)
    # One key for all three, in the caption: beside each title it would shrink the trees.
    tiers = [replace(worked.judged_tier(sentence, title, edges), key=()) for title, edges in trees.items()]
    diagrams = [diagram_of(sentence, []), *(worked.one_tree(sentence, tier) for tier in tiers)]
    cells = [
        cell
        for row in (2, len(diagrams) - 2)
        for cell in st.columns(row, vertical_alignment="bottom", border=True)
    ]
    for at, (cell, diagram) in enumerate(zip(cells, diagrams, strict=True)):
        with cell:
            stage.diagram(diagram, f"revealed {at}", share=0.3)
    st.caption(f"Solid blue arcs are in the {noun} tree; dashed orange arcs are not.")
