"""Going from one page to another."""

import streamlit as st

from engine.treebank.sentence import Sentence


def choose_sentence(treebank_name: str, sentence: Sentence) -> None:
    """Make it the Sentence page's sentence."""
    st.session_state.update(text=sentence.text, source=treebank_name, id=sentence.sent_id, tree="", pair="")


def open_sentence(treebank_name: str, sentence: Sentence, model: str | None = None, context: int = 0) -> None:
    """Switch to the Sentence page. Call it from the page's body (`if st.button(…)`), not from a callback."""
    choose_sentence(treebank_name, sentence)
    st.session_state.update(context=context, **({"model": model} if model else {}))
    st.switch_page("pages/sentence.py")
