"""What the visitor should know before reading the trees. A notice that does not apply draws nothing."""

from collections.abc import Iterable

import streamlit as st

from engine.models.defaults import default_model
from engine.models.resolve import title_of
from engine.scoring.scores import Scores
from engine.tasks.sentence.result import Result
from ui.jobs import show_failure
from ui.runtime import policy
from ui.state import change
from ui.text import plain


def show_notices(result: Result, scored: list[Scores]) -> None:
    show_failures(result)
    _no_tree(result, scored)
    _warnings(result)


def show_failures(result: Result) -> None:
    if result.model.error:
        show_failure(result.model, "model")
    if result.parse and result.parse.error and result.parse.error != result.model.error:
        show_failure(result.parse, "parser", "There is no reference tree. ")


def _no_tree(result: Result, scored: list[Scores]) -> None:
    if len(result.sentence.scored) < 2:
        st.info("There is nothing to link: a tree needs two words that are not punctuation.")
    elif result.spec.copies_tree and not scored:
        st.info("This baseline copies the arc lengths of the reference tree, so it needs one.")


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        st.caption(f":material/warning: {plain(warning)}", width="content")


def _warnings(result: Result) -> None:
    if not (warnings := result.warnings):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        show_warnings(warnings)
        better = default_model(result.choice.language)
        if not result.spec.reads(result.choice.language) and policy().offers(better):
            st.button(
                f"Use {title_of(better)}",
                type="tertiary",
                icon=":material/arrow_forward:",
                on_click=lambda: change(model=better),
            )
