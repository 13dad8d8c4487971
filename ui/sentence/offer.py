"""The right language and model in one click, in place of a score that would mean nothing."""

from dataclasses import replace

import streamlit as st

from engine.sentence.result import Result
from ui.runtime import policy
from ui.state import change, remembered, setting
from ui.text import plain


def offer_instead(result: Result) -> bool:
    """Whether it drew an offer. A visitor who has corrected the tree, or has said no, gets none."""
    declined = remembered("anyway", False)
    found = None if declined or setting("tree") else result.mismatch
    if found and not policy().offers(found.model):
        found = replace(found, model="")
    if not (found and found.remedy):
        return False
    st.info(plain(found.reason), icon=":material/translate:")
    with st.container(horizontal=True):
        settings = {"lang": found.language or setting("lang"), "model": found.model or setting("model")}
        st.button(
            f"Use {plain(found.remedy)}", type="primary", on_click=change, kwargs=settings | {"pair": None}
        )
        st.button("Score it as it is", on_click=change, kwargs={"anyway": True})
    return True
