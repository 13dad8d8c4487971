"""Which sentence: typed, picked from a treebank, or one of a pasted paragraph's."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from engine.errors import CpmiError
from engine.schemes.second_gold import with_trees_from
from engine.tasks.sentence.input import Choice, choose, demo, find, language_for
from engine.tasks.sentence.options import Options
from engine.treebank.load import DEMO
from engine.treebank.normalize import normalize_treebank, one_line
from engine.treebank.sentence import Treebank
from engine.treebank.typed import languages, split_sentences
from ui import treebanks
from ui.controls import menu
from ui.links import sentence_place
from ui.options import declared
from ui.state import change, kept, remembered, setting
from ui.text import errors_shown

OPTIONS = Options.table()
MAX_CHARACTERS = 20_000
LISTED_SENTENCES = 3000  # more would slow every redraw
# The settings that belong to one sentence, and end with it.
OF_ONE_SENTENCE = dict.fromkeys(
    ("id", "place", "part", "tree", "pair", "before", "after", "other", "other_tree", "anyway")
)


@lru_cache(maxsize=4)
def _with_trees_from(source: Treebank, second: Treebank) -> Treebank:
    """Named for where its trees come from, as the page and a signature must say."""
    return replace(with_trees_from(source, second), name=second.name)


def text_box() -> None:
    remembered("text", demo().sentences[0].text)
    remembered("lang", "", languages())
    remembered("source", DEMO)
    for key in ("id", "tree", "other_tree", "pair", "second_gold"):
        remembered(key, "")
    remembered("place", 0)
    remembered("part", 1)
    declared(OPTIONS["normalize"])
    declared(OPTIONS["words"])
    st.text_input(
        "Type a sentence and press Enter",
        placeholder="Any sentence, or a whole paragraph",
        on_change=_new_text,
        **kept("text"),
    )


def treebank_buttons() -> None:
    with st.container(horizontal=True, width="content", gap="xxsmall", wrap=False, key="browse"):
        _step_button(-1, "Previous", "chevron_left")
        if (popover := menu("Treebank")).open:
            with popover, errors_shown():
                _treebank_controls()
        _step_button(1, "Next", "chevron_right")


def chosen_sentence() -> Choice:
    text, language, tree = setting("text"), setting("lang"), setting("tree")
    if len(text) + len(tree) > MAX_CHARACTERS:
        raise CpmiError(f"The text is longer than {MAX_CHARACTERS:,} characters. Paste a part of it.")
    likely = "en"
    if not find(text, searched_treebanks()):
        likely = language_for(text, language)
        text = _one_sentence(text, likely)
    if (index := _placed(source := _source())) is not None:
        alone = replace(source, sentences=(source.sentences[index],))
        return spelled(replace(choose(text, language, [alone], tree=tree), treebank=source, index=index))
    return spelled(
        choose(text, language, searched_treebanks(), setting("id"), tree, setting("words"), likely)
    )


def spelled(choice: Choice) -> Choice:
    return choice.normalized() if setting("normalize") else choice


def second_gold_of(choice: Choice) -> str:
    """The link's second gold, if this sentence has its tree from there."""
    return setting("second_gold") if choice.treebank is _source() else ""


def searched_treebanks() -> list[Treebank]:
    """The link's, the visitor's own, and the demo: never one that merely happens to be open."""
    return [_source(), *map(_spelled, treebanks.own_treebanks().values()), _opened(DEMO)]


def _source() -> Treebank:
    source, second = _opened(setting("source")), setting("second_gold")
    return _with_trees_from(source, _opened(second)) if second else source


def _opened(name: str) -> Treebank:
    if treebanks.needs_download(name):
        raise CpmiError(f"{name} is not on this machine yet. Download it under “Treebank”.")
    return _spelled(treebanks.open_treebank(name))


def _spelled(treebank: Treebank) -> Treebank:
    return normalize_treebank(treebank) if setting("normalize") else treebank


def _placed(treebank: Treebank) -> int | None:
    """`place` tells apart sentences that have the same text and the same id."""
    index = setting("place") - 1
    is_there = 0 <= index < len(treebank) and one_line(treebank.sentences[index].text) == one_line(
        setting("text")
    )
    return index if is_there else None


def _current(treebank: Treebank) -> int | None:
    if (index := _placed(treebank)) is not None:
        return index
    found = find(setting("text"), [treebank], setting("id"))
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
        on_change=lambda: change(**OF_ONE_SENTENCE | {"part": st.session_state["part"]}),
        **kept("part"),
    )
    return parts[part - 1] if part else text


def _new_text() -> None:
    if st.session_state["text"].split() != setting("text").split():
        change(**OF_ONE_SENTENCE)
        change(**{key: None for key in ("source", "second_gold") if not treebanks.is_at_hand(setting(key))})


def _step_button(step: int, label: str, icon: str) -> None:
    st.button(
        label,
        f"_step_{label.lower()}",
        f"The treebank's {label.lower()} sentence.",
        icon=f":material/{icon}:",
        on_click=_step,
        args=(step,),
        disabled=not treebanks.is_at_hand(setting("source")),
    )


def _treebank_controls() -> None:
    source, names = setting("source"), treebanks.treebank_names()
    st.selectbox(
        "Treebank",
        list(dict.fromkeys((*names, source))),
        format_func=treebanks.treebank_title,
        on_change=_new_source,
        width=560,
        **kept("source"),
    )
    if not treebanks.is_at_hand(source):
        if treebanks.needs_download(source):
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
        on_change=lambda: _go_to(treebank, st.session_state["_sentence"]),
        filter_mode="contains",
        width=560,
    )
    if len(treebank) > LISTED_SENTENCES:
        st.caption(
            f"{LISTED_SENTENCES:,} of {len(treebank):,} are listed. The Corpus page searches them all."
        )


def _new_source() -> None:
    change(second_gold=None)
    if treebanks.is_at_hand(name := st.session_state["source"]):
        treebank = treebanks.open_treebank(name)
        _go_to(treebank, _current(treebank) or 0)


def _go_to(treebank: Treebank, index: int | None) -> None:
    if index is not None:
        change(**OF_ONE_SENTENCE | sentence_place(treebank, index), words=None)


def _step(step: int) -> None:
    treebank = treebanks.open_treebank(setting("source"))
    current = _current(treebank)
    _go_to(treebank, 0 if current is None else (current + step) % len(treebank))
