"""A linguist's own question: a construction in a treebank, or sentences of their own."""

import streamlit as st

from engine.paths import ASSETS
from ui.controls import tab_bar
from ui.experiments.find import find_tab
from ui.experiments.stimuli import stimuli_tab
from ui.text import errors_shown

st.html(ASSETS / "web" / "experiments.css")
top = st.container(horizontal=True, vertical_alignment="center")
top.subheader("Ask a question of your own", anchor=False, width="stretch")
name, panel = tab_bar("experiment", {"find": "Find a construction", "stimuli": "Your own stimuli"})
with panel, errors_shown():
    (find_tab if name == "find" else stimuli_tab)(top)
