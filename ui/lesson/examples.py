"""The gallery, and the teacher's own examples."""

import streamlit as st

from engine.errors import CpmiError
from engine.scoring.scores import Scores
from engine.tasks.lesson.gallery import example_words, exhibition
from engine.tasks.lesson.text import phrases
from engine.tasks.lesson.worked import MOST_EXAMPLES, demo_scores, example_choice
from engine.tasks.sentence.input import Choice
from engine.tasks.sentence.options import NO_PARSER, Options
from engine.tasks.sentence.result import Result
from engine.tasks.sentence.trees import diagram_of
from engine.treebank.load import DEMO
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import Sentence, Treebank
from engine.treebank.writer import to_conllu
from ui import treebanks
from ui.jobs import Jobs
from ui.lesson.stage import Stage
from ui.library import upload_list
from ui.links import sentence_link, sentence_view
from ui.runtime import library, open_model, policy
from ui.sentence.notices import show_failures
from ui.server.uploads import TREEBANK, add_treebank
from ui.state import change, kept, remembered
from ui.text import plain, show_error


def show_gallery(stage: Stage) -> None:
    demo = treebanks.open_treebank(DEMO)
    stage.play(exhibition, lambda scores: _explore(stage, demo, scores.sentence, scores))


def own_treebank() -> Treebank | None:
    """The chosen file of examples. It raises if the link names one that is missing."""
    name = _chosen_file()
    return treebanks.open_treebank(name) if name else None


def own_sentences() -> tuple[Sentence, ...]:
    """None if the file is missing: the step that shows it says so."""
    try:
        treebank = own_treebank()
    except CpmiError:
        return ()
    return treebank.sentences[:MOST_EXAMPLES] if treebank else ()


def _chosen_file() -> str:
    return remembered("examples", next(iter(treebanks.class_examples()), ""))


def own_scores(sentence: Sentence) -> Scores | None:
    """None until the model is through."""
    result = examined(example_choice(sentence, treebanks.open_treebank(_chosen_file())), NO_PARSER)
    return result.scores if result and result.scores.complete else None


def examined(choice: Choice, reference: str) -> Result | None:
    """By the default model. Its progress, or the reason why there is none, is drawn here."""
    jobs, rules = Jobs(), policy()
    try:
        spec = open_model(rules.default_model(choice.language))
        options = Options(text=choice.sentence.text, model=spec, reference=reference)
        result = jobs.examine(choice, options.changed(precision=rules.precision))
    except CpmiError as error:
        show_error(error)
        return None
    jobs.wait_briefly()
    for warning in result.warnings:
        st.warning(plain(warning), icon=":material/warning:")
    show_failures(result)
    jobs.finish()
    return result


def show_own(stage: Stage) -> None:
    sentences = own_sentences()
    if not stage.presenting:
        with stage.settings:
            _file_controls(sentences)
    if (treebank := own_treebank()) is None:
        stage.say(phrases()["no_examples"])
        if not stage.presenting:
            sentence_link("Type a sentence", {}, "keyboard")
        return
    sentence = sentences[stage.slide]
    stage.write(example_words(sentence, plain))
    scores = own_scores(sentence)
    stage.diagram(diagram_of(sentence, [scores] if scores else []), share=0.45)
    if scores:
        _explore(stage, treebank, sentence, scores)
    if len(treebank) > len(sentences):
        st.caption(
            f"These are the first {len(sentences)} of {len(treebank):,}; the Sentence page has them all."
        )


def _explore(stage: Stage, treebank: Treebank, sentence: Sentence, scores: Scores) -> None:
    if not stage.presenting:
        index = treebank.sentences.index(sentence)
        offered = scores if policy().offers(scores.spec.name) else None
        view = sentence_view(normalize_treebank(treebank), index, offered)
        hint = "Open it on the Sentence page, and click any arc to see why it is there."
        sentence_link("Explore", view, "search", hint)


def _file_controls(sentences: tuple[Sentence, ...]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploads = (upload.name for upload in library().uploads(TREEBANK))
        files = list(dict.fromkeys((*(treebanks.class_examples() or [""]), *uploads, _chosen_file())))
        if len(files) > 1:
            st.selectbox(
                "File",
                files,
                format_func=lambda name: treebanks.treebank_title(name) if name else "None",
                on_change=lambda: _open_file(st.session_state["examples"]),
                width=220,
                **kept("examples"),
            )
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
            upload_list({})
    if refusal := st.session_state.pop("_refused_file", ""):
        show_error(refusal)


def _sample() -> str:
    point = "# point = Does the key go with the opening, or with the door?\n"
    return point + to_conllu([demo_scores()["demo-018"].sentence])


def _take_file() -> None:
    state = st.session_state
    if file := state["_example_file"]:
        try:
            _open_file(add_treebank(library(), policy(), file.name, file.getvalue()).name)
        except CpmiError as error:
            state["_refused_file"] = str(error)


def _open_file(name: str) -> None:
    change(examples=name, slide=None, drawn=None, links=None)
