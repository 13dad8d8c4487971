"""Whose gold? UD's choice of heads, its alternatives, and what they do to a parser and to CPMI."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from engine.treebank.detect import treebank_language
from engine.treebank.load import DEMO
from ui.corpus.display import show_tabs
from ui.corpus.own_data import collect_finished, own_data_menu
from ui.corpus.settings import treebank_control
from ui.runtime import policy
from ui.schemes import parser_study, rules
from ui.treebanks import needs_download, offer_download, open_treebank

collect_finished()
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.subheader("What if function words were the heads?", anchor=False, width="stretch")
    with st.container(horizontal=True, width="content", vertical_alignment="bottom"):
        name = treebank_control(280)
    with st.container(width=200):
        own_data_menu(second_gold=False)

if not needs_download(name):
    treebank = open_treebank(name)
    rules.warn_unless_ud(treebank)
    default = policy().default_model(treebank_language(treebank))
    models = ("distilbert", "bert-base", "distilgpt2") if name == DEMO else (default,)
    tabs: dict[str, Callable[[], None]] = {
        "Before and after": partial(rules.sentence_tab, treebank),
        "Changes in the treebank": partial(rules.treebank_tab, treebank),
        "CPMI under each rule": partial(rules.margin_tab, treebank, models),
        "Parser study": parser_study.shipped_tab,
        "Run it on this treebank": partial(parser_study.own_tab, treebank),
    }
    show_tabs("view", tabs)
else:
    offer_download(name)
