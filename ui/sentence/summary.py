"""The score, what the two trees are, and the downloads."""

from functools import partial

import streamlit as st

from engine.glossary import GLOSSARY
from engine.models.catalogue import MULTILINGUAL_MODEL
from engine.scoring.scores import Scores
from engine.sentence.files import FORMATS
from engine.sentence.result import Result
from engine.sentence.trees import number
from engine.treebank.sentence import Origin, Sentence
from engine.treebank.typed import languages
from engine.trees.metrics import agreement
from ui.jobs import show_failure
from ui.runtime import policy
from ui.text import plain


def score_row(result: Result, scored: list[Scores]) -> None:
    sentence, figures = result.sentence, dict[str, str]()
    counts = agreement(sentence, scored[0].edges(result.setup.decoding)) if scored else None
    if counts and sentence.has_tree and counts.uuas is not None and counts.adjacent_uuas is not None:
        margin = counts.uuas - counts.adjacent_uuas
        figures = {"uuas": number(counts.uuas), "adjacent": number(counts.adjacent_uuas)}
        figures["margin"] = f"+{number(margin)}" if margin > 0 else number(margin)
    uuas = "UUAS (provisional)" if scored and not scored[0].complete else "UUAS"
    for name, label in {"uuas": uuas, "adjacent": "Adjacent baseline", "margin": "Margin"}.items():
        st.metric(label, figures.get(name, "–"), help=GLOSSARY[name], width="content")


def origin_note(result: Result) -> str:
    """Markdown that says whose tree is above the words, or why there is none."""
    sentence, treebank = result.sentence, result.choice.treebank
    if not any(head is not None for head in sentence.heads):
        if result.parse:
            return "**No reference tree yet.**"
        language = languages().get(result.choice.language, "this language")
        is_off = result.setup.parser == "none"
        cause = "The parser is off" if is_off else f"There is no parser for {language} here"
        return f"**No reference tree.** {cause}, so the model's tree stands alone. You can draw your own."
    if sentence.origin is Origin.EDITED:
        unfinished = " It is scored once every word has a head, and one is the root."
        return f"Above: a reference tree **edited by you**.{'' if sentence.has_tree else unfinished}"
    if result.parse:
        spec = result.parse.scores.spec
        by = f"{plain(spec.title)}, whose labels may not be UD" if not spec.weights else "our UD parser"
        return f"Above: a reference tree **predicted** by {by}. It can be wrong."
    place = plain(f"{treebank.name}, sentence {sentence.sent_id}") if treebank else ""
    if sentence.origin is Origin.GOLD:
        return f"Above: the **gold** tree from {place}."
    return f"Above: a **{sentence.origin}** reference tree from {place}."


def notices(result: Result, scored: list[Scores]) -> None:
    spec, sentence = result.setup.spec, result.sentence
    if result.model.error:
        show_failure(result.model, "model")
    if result.parse and result.parse.error and result.parse.error != result.model.error:
        show_failure(result.parse, "parser", "There is no reference tree. ")
    if len(sentence.scored) < 2:
        st.info("There is nothing to link: a tree needs two words that are not punctuation.")
    elif spec.copies_tree and not scored:
        st.info("This baseline copies the arc lengths of the reference tree, so it needs one.")
    if not (warnings := result.warnings):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        for warning in warnings:
            st.caption(f":material/warning: {plain(warning)}", width="content")
        if not spec.reads(result.choice.language) and policy().offers(MULTILINGUAL_MODEL):
            st.button(
                "Use multilingual BERT",
                type="tertiary",
                icon=":material/arrow_forward:",
                on_click=lambda: st.session_state.update(model=MULTILINGUAL_MODEL),
            )


def export_menu(sentence: Sentence, result: Result, scored: list[Scores]) -> None:
    ready = bool(scored) and scored[0].complete
    with st.popover("Export", icon=":material/download:", disabled=not ready):
        for name, form in FORMATS.items():
            if ready and (name != "reference" or sentence.has_tree):
                write = partial(form.write, sentence, scored[0], result.setup.decoding)
                st.download_button(
                    form.title, write, form.file_name, form.media_type, on_click="ignore", width=260
                )
        st.caption("To share this view, copy the page's address.")
