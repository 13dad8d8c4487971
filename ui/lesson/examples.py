"""The gallery, and the teacher's own examples."""

import streamlit as st

from engine.errors import CpmiError
from engine.lesson.gallery import gallery
from engine.lesson.worked import demo_scores
from engine.scoring.request import Settings
from engine.scoring.scores import Scores
from engine.sentence.input import Choice
from engine.sentence.result import Setup
from engine.sentence.trees import diagram_of
from engine.treebank.load import DEMO
from engine.treebank.sentence import Sentence, Treebank
from engine.treebank.writer import to_conllu
from ui import treebanks
from ui.jobs import Jobs, show_failure
from ui.lesson.stage import Stage
from ui.links import sentence_link, sentence_view
from ui.runtime import open_model, policy
from ui.state import change, kept
from ui.text import plain, show_error

MOST_EXAMPLES = 200


def show_gallery(stage: Stage) -> None:
    example = gallery()[stage.slide]
    stage.say(f"**{example.phenomenon.capitalize()}.** {example.point}")
    with stage.settings:
        stage.slide_control([each.phenomenon.capitalize() for each in gallery()])
    cells = st.columns(len(example.exhibits), gap="large")
    for at, (cell, exhibit) in enumerate(zip(cells, example.exhibits, strict=True)):
        scores, named = exhibit.scores, frozenset(edge for _, edge in exhibit.claims)
        with cell:
            with st.container(
                key=f"lesson-note-{at}", horizontal=True, wrap=False, vertical_alignment="center"
            ):
                st.markdown(exhibit.note, width="stretch")
                _explore(stage, treebanks.open_treebank(DEMO), scores)
            stage.diagram(diagram_of(scores.sentence, [scores], highlighted=named), f"exhibit {at}", 0.5)


def own_treebank() -> Treebank | None:
    """This visitor's latest upload here, else the teacher's file."""
    offered = treebanks.own_treebanks()
    return offered.get(st.session_state.get("_examples", "")) or offered.get(treebanks.CLASS_EXAMPLES)


def own_sentences() -> tuple[Sentence, ...]:
    treebank = own_treebank()
    return treebank.sentences[:MOST_EXAMPLES] if treebank else ()


def own_scores(sentence: Sentence) -> Scores | None:
    """None, with the reason or the progress drawn here, until the model is through."""
    jobs, rules = Jobs(), policy()
    setup = Setup(open_model(rules.models[0]), settings=Settings(precision=rules.precision), parser="none")
    result = jobs.examine(Choice(sentence), setup)
    jobs.wait_briefly()
    if result.model.error:
        show_failure(result.model, "example")
    jobs.finish()
    return result.scores if result.scores.complete else None


def show_own(stage: Stage) -> None:
    treebank, sentences = own_treebank(), own_sentences()
    if not stage.presenting:
        with stage.settings:
            _file_controls(sentences)
    if treebank is None:
        stage.say("Now try sentences of your own. Can you find one that fools the model?")
        if not stage.presenting:
            sentence_link("Type a sentence", {}, "keyboard")
        return
    sentence = sentences[stage.slide]
    phenomenon, point = sentence.comment("phenomenon"), sentence.comment("point") or sentence.text
    stage.say((f"**{plain(phenomenon.capitalize())}.** " if phenomenon else "") + plain(point))
    scores = own_scores(sentence)
    stage.diagram(diagram_of(sentence, [scores] if scores else []), share=0.45)
    if scores:
        _explore(stage, treebank, scores)
    if len(treebank) > len(sentences):
        st.caption(
            f"These are the first {len(sentences)} of {len(treebank):,}; the Sentence page has them all."
        )


def _explore(stage: Stage, treebank: Treebank, scores: Scores) -> None:
    if not stage.presenting:
        index = treebank.sentences.index(scores.sentence)
        view = sentence_view(treebank, index, scores if policy().offers(scores.spec.name) else None)
        hint = "Open it on the Sentence page, and click any arc to see why it is there."
        sentence_link("Explore", view, "search", hint)


def _file_controls(sentences: tuple[Sentence, ...]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if sentences:
            st.selectbox(
                "Example",
                range(1, len(sentences) + 1),
                format_func=lambda slide: f"{slide}. {sentences[slide - 1].text}",
                **kept("slide"),
            )
        with st.popover("Use a file of examples", icon=":material/upload:"), st.container(width=420):
            st.markdown(
                "Upload a **CoNLL-U** file, the usual format for trees. Above a sentence, `# phenomenon = …` "
                "and `# point = …` become its heading. Only you see an upload; a teacher shows a file to the "
                "whole class with `cpmi --examples FILE`."
            )
            st.file_uploader("CoNLL-U file", key="_example_file", on_change=_take_file)
            st.download_button(
                "Sample file", _sample, "examples.conllu", on_click="ignore", icon=":material/download:"
            )
    if refusal := st.session_state.pop("_refused_file", ""):
        show_error(refusal)


def _sample() -> str:
    point = "# point = Does the key go with the opening, or with the door?\n"
    return point + to_conllu([demo_scores()["demo-018"].sentence])


def _take_file() -> None:
    state = st.session_state
    if file := state["_example_file"]:
        try:
            name = treebanks.add_upload(treebanks.read_upload(file.getvalue(), file.name))
            state["_examples"] = name
            change(slide=None, drawn=None, links=None)
        except CpmiError as error:
            state["_refused_file"] = str(error)
