"""The row of ready comparisons at the top of the Models page."""

from collections.abc import Sequence

import streamlit as st

from engine.models.catalogue import CATALOGUE
from engine.tasks.evaluate.analyses.ready import MULTILINGUAL, READY
from ui.runtime import policy
from ui.state import change, current_link


def models_to_compare(language: str) -> Sequence[str]:
    if not policy().may_name_models:
        return [name for name in policy().models if name not in CATALOGUE or CATALOGUE[name].reads(language)]
    return READY[0].models if language == "en" else MULTILINGUAL


def ready_picker(models_key: str, tab_key: str, language: str) -> str:
    """A choice only sets the models and the tab. Returns the question that the page's models answer."""
    offered = {
        each.label: each for each in READY if language == "en" and all(map(policy().offers, each.models))
    }
    models = tuple(current_link().get(models_key, models_to_compare(language)))
    current = next((each for each in offered.values() if each.models == models), None)

    def take() -> None:
        if chosen := offered.get(st.session_state["_ready"]) or current:
            change(**{models_key: list(chosen.models), tab_key: chosen.tab})

    if len(offered) > 1:
        st.session_state["_ready"] = current and current.label
        st.pills("Ready comparisons", offered, key="_ready", on_change=take, label_visibility="collapsed")
    return (current or READY[0]).question
