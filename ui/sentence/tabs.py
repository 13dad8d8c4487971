"""The tabs under the figures. Only the open one is computed."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from engine.tasks.sentence.files import Export
from engine.tasks.sentence.result import Result
from ui.jobs import Jobs
from ui.model_picker import model_summary, model_table
from ui.sentence import compare, editing

GUIDE = """
- **Above the words** is the tree that a linguist would draw. Each arrow runs from a head to its dependent.
- **Below the words** is the model's tree. It links the words that most help the model to guess each other,
  and the number on an arc says how much. A dashed orange arc is not in the upper tree.
- **The heatmap** has both directions for every pair of words. Click a cell to see where they come from.
- **UUAS** is the share of the upper tree's arcs that the model found. Simply linking each word to the next
  gives the **adjacent baseline**, so the **margin** over it is what the model adds.
"""


class Tab(NamedTuple):
    label: str
    show: Callable[[Result, Jobs], Export | None]  # it returns what it shows, for the Export menu


def _guide(result: Result, jobs: Jobs) -> None:
    st.markdown(GUIDE)
    if result.spec.recipe:
        st.markdown(f"{result.spec.family.explanation} So its arcs have arrows, and no numbers.")


def _about(result: Result, jobs: Jobs) -> None:
    st.markdown(model_summary(result.spec))
    model_table()


TABS = {
    "why": Tab("How to read this", _guide),
    "edit": Tab("Edit the reference", editing.edit_panel),
    "models": Tab("Compare models", compare.models_panel),
    "pair": Tab("Minimal pair", compare.pair_panel),
    "about": Tab("About the models", _about),
}
