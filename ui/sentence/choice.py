"""Which sentence: typed, picked from a treebank, or one of a pasted paragraph's."""

import streamlit as st

from engine.errors import CpmiError
from engine.sentence.input import Choice, choose, demo, find
from engine.treebank.load import DEMO
from engine.treebank.sentence import Treebank
from engine.treebank.typed import languages, split_sentences
from ui import treebanks
from ui.links import choose_sentence
from ui.state import kept, remembered
from ui.text import errors_shown

MAX_CHARACTERS = 20_000
LISTED_SENTENCES = 3000  # more would slow every redraw


def sentence_controls() -> None:
    remembered("text", demo().sentences[0].text)
    remembered("lang", "en", languages())
    source = remembered("source", DEMO, treebanks.treebank_names())
    for key in ("id", "tree", "pair"):
        remembered(key, "")
    remembered("part", 1)
    with st.container(horizontal=True, vertical_alignment="bottom", key="sentence-box"):
        st.text_input(
            "Type a sentence and press Enter",
            placeholder="Any sentence, or a whole paragraph",
            on_change=_new_text,
            **kept("text"),
        )
        st.selectbox(
            "Language",
            list(languages()),
            format_func=languages().__getitem__,
            help="It picks the word splitter for typed text.",
            width=130,
            **kept("lang"),
        )
        with st.popover("Pick from a treebank", icon=":material/library_books:"), errors_shown():
            _treebank_controls(source)
        for step, label, icon in ((-1, "Previous", "chevron_left"), (1, "Next", "chevron_right")):
            st.button(
                label,
                icon=f":material/{icon}:",
                icon_position="left" if step < 0 else "right",
                on_click=_step,
                args=(source, step),
                disabled=not treebanks.is_at_hand(source),
            )


def chosen_sentence() -> Choice:
    state = st.session_state
    text, language = state["text"], state["lang"]
    if len(text) + len(state["tree"]) > MAX_CHARACTERS:
        raise CpmiError(f"The text is longer than {MAX_CHARACTERS:,} characters. Paste a part of it.")
    if not state["tree"] and not find(text, searched_treebanks()):
        text = _one_sentence(text, language)
    return choose(text, language, searched_treebanks(), state["id"], state["tree"])


def searched_treebanks() -> list[Treebank]:
    source = st.session_state["source"]
    chosen = [treebanks.open_treebank(source)] if treebanks.is_at_hand(source) else []
    return [*chosen, *treebanks.opened_treebanks()]


def _current(treebank: Treebank) -> int | None:
    found = find(st.session_state["text"], [treebank], st.session_state["id"])
    return found.index if found else None


def _one_sentence(text: str, language: str) -> str:
    parts = split_sentences(text, language)
    if len(parts) < 2:
        return text
    options = [*range(1, len(parts) + 1), 0]
    part = remembered("part", 1, options)
    st.selectbox(
        f"This text has {len(parts)} sentences. Which one?",
        options,
        format_func=lambda number: (
            f"{number}. {parts[number - 1]}" if number else "All of it, as one sentence"
        ),
        on_change=lambda: st.session_state.update(pair=""),
        **kept("part"),
    )
    return parts[part - 1] if part else text


def _new_text() -> None:
    st.session_state.update(id="", tree="", pair="", part=1)


def _treebank_controls(source: str) -> None:
    st.selectbox(
        "Treebank",
        treebanks.treebank_names(),
        format_func=treebanks.treebank_title,
        width=560,
        **kept("source"),
    )
    if not treebanks.is_at_hand(source):
        treebanks.offer_download(source)
        return
    treebank = treebanks.open_treebank(source)
    current = st.session_state["_sentence"] = _current(treebank)
    first = max(0, (current or 0) - LISTED_SENTENCES // 2)
    st.selectbox(
        "Sentence",
        range(first, min(first + LISTED_SENTENCES, len(treebank))),
        index=None,
        format_func=lambda index: f"{index + 1}. {treebank.sentences[index].text}",
        placeholder="Type to search",
        key="_sentence",
        on_change=lambda: _go_to(source, st.session_state["_sentence"]),
        filter_mode="contains",
        width=560,
    )
    if len(treebank) > LISTED_SENTENCES:
        st.caption(
            f"{LISTED_SENTENCES:,} of {len(treebank):,} are listed. The Corpus page searches them all."
        )


def _go_to(source: str, index: int | None) -> None:
    if index is not None:
        treebank = treebanks.open_treebank(source)
        choose_sentence(source, treebank.sentences[index])
        st.session_state["lang"] = treebank.language or st.session_state["lang"]


def _step(source: str, step: int) -> None:
    treebank = treebanks.open_treebank(source)
    current = _current(treebank)
    _go_to(source, 0 if current is None else (current + step) % len(treebank))
