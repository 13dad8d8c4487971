"""The right language and model in one click, in place of a score that would mean nothing."""

from dataclasses import replace

import streamlit as st

from engine.tasks.sentence.input import language_for
from engine.tasks.sentence.result import Result
from ui.runtime import policy
from ui.state import change, remembered
from ui.text import plain


def offer_instead(result: Result, key: str = "first") -> bool:
    """Whether it drew an offer. A visitor who has said no gets none."""
    found = None if remembered("anyway", False) else result.mismatch
    if found and not policy().offers(found.model):
        found = replace(found, model="")
    if not (found and found.remedy):
        return False
    # Back to the defaults where they suit, so that they go on following the text.
    settings: dict[str, str | None] = {"pair": None}
    if found.language:
        is_told = language_for(result.choice.sentence.text) == found.language
        settings["lang"] = None if is_told else found.language
    if found.model:
        is_default = key == "first" and found.model == policy().default_model(
            found.language or result.choice.language
        )
        settings["model"] = None if is_default else found.model
    st.info(plain(found.reason), icon=":material/translate:")
    with st.container(horizontal=True):
        st.button(
            f"Use {plain(found.remedy)}", f"_use {key}", type="primary", on_click=change, kwargs=settings
        )
        st.button("Score it as it is", f"_anyway {key}", on_click=change, kwargs={"anyway": True})
    return True
