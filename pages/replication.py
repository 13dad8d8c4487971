"""The papers' numbers beside ours, from counts that ship with the program."""

import streamlit as st

from ui import replication
from ui.corpus.display import show_tabs

st.subheader("Do the papers' results hold?", anchor=False)
show_tabs(
    "paper",
    {
        "Same data": replication.same_data_tab,
        "English models": replication.english_tab,
        "Length and label": replication.breakdown_tab,
        "Gain over simple cues": replication.gain_tab,
        "During training": replication.training_tab,
        "20 languages": replication.language_tab,
        "Parser study": replication.parser_tab,
    },
)
