"""Correcting the reference tree and the word split, with undo."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine.errors import CpmiError
from engine.report.diagram import Diagram
from engine.tasks.sentence import edit
from engine.tasks.sentence.resplit import same_words, split_text
from engine.tasks.sentence.result import Result
from engine.treebank.sentence import BLANK, Sentence
from engine.treebank.typed import split_sentences
from ui.diagram import show_diagram
from ui.jobs import Jobs
from ui.runtime import policy
from ui.sentence.choice import OF_ONE_SENTENCE
from ui.sentence.pair import choose_pair, clicked_pair
from ui.state import change, setting
from ui.text import show_error

UNDO_STEPS = 100
_TREES = ("tree", "other_tree")  # the settings that hold the sentence's corrections, and a minimal pair's
_UNDONE = ("text", "id", "place", "part", "pair", *_TREES)


def apply(editor: str, result: Result, correct: Callable[[Sentence], Sentence], key: str = "tree") -> None:
    """For callbacks. A refused change leaves all as it was, and its reason is shown once, by its editor."""
    state, choice, before = st.session_state, result.choice, result.annotated
    state["_edits"] = state.get("_edits", 0) + 1
    try:
        sentence = correct(before)
        policy().check_words(len(sentence))
    except CpmiError as error:
        state[f"_refused {editor}"] = str(error)
        return
    if editor == "paste":
        whole = {"part": 0} if len(split_sentences(sentence.text)) > 1 else {}
        _record(**OF_ONE_SENTENCE | whole | {"text": sentence.text, "tree": edit.to_link(sentence)})
    elif sentence is not before:
        original = choice.treebank.sentences[choice.index] if choice.treebank and key == "tree" else None
        _record(**{key: edit.to_link(sentence, original)})
        if sentence.words != before.words:
            places, pair = same_words(before, sentence), clicked_pair(before)
            choose_pair((places[pair[0]], places[pair[1]]) if pair and {*pair} <= places.keys() else None)


def editable_diagram(
    diagram: Diagram, name: str, result: Result, key: str = "tree", hint: str = "", **options: Any
) -> None:
    """Its upper tree can be corrected by clicks, unless a scheme has rewritten it."""

    def attach(word: int, head: int) -> None:
        apply(name, result, lambda old: edit.with_head(old, word, head), key)

    if not result.options.scheme:
        hint = f"{hint} To correct the upper tree, click a word and then its head.".strip()
    on_link = None if result.options.scheme else attach
    show_diagram(diagram, name, on_link=on_link, offer_root=True, hint=hint, **options)
    show_refusal(name)


def undo_buttons() -> None:
    history = st.session_state.get("_undo")
    if history and history[-1][1] == _outcome():
        st.button("Undo", icon=":material/undo:", on_click=lambda: change(**history.pop()[0]))
    if any(map(setting, _TREES)):
        st.button("Discard edits", on_click=lambda: _record(**dict.fromkeys((*_TREES, "pair"))))


def show_refusal(editor: str) -> None:
    if reason := st.session_state.pop(f"_refused {editor}", ""):
        show_error(reason)


def _record(**changes: object) -> None:
    before = {key: setting(key) for key in _UNDONE}
    change(**changes)
    st.session_state["_undo"] = [*st.session_state.get("_undo", []), (before, _outcome())][-UNDO_STEPS:]


def _outcome() -> list[str]:
    """An edit can be undone only from the view that it led to."""
    return [*setting("text").split(), *map(setting, _TREES)]


def edit_panel(result: Result, jobs: Jobs) -> None:
    sentence = result.sentence
    if result.options.scheme:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("These are the heads under the scheme. Corrections are made to the tree as annotated.")
            st.button("Clear the scheme and edit", on_click=lambda: change(scheme=None))
        st.dataframe(_rows(sentence), hide_index=True)
        return
    table, others = st.columns([3, 2], gap="medium")
    with table:
        with st.container():
            show_refusal("table")
        _table(result)
    with others, st.form("split", border=False):
        key = f"_split {hash(sentence.words)}"
        st.text_input("Word split: put a space between words", split_text(sentence), key=key)
        st.form_submit_button(
            "Split this way",
            on_click=lambda: apply(
                "split", result, lambda old: edit.with_words(old, st.session_state[key].split())
            ),
        )
        show_refusal("split")
    with others, st.form("paste", border=False):
        st.text_area("Or paste one sentence in CoNLL-U", key="_pasted", height=150, max_chars=50_000)
        st.form_submit_button(
            "Use this tree",
            on_click=lambda: apply("paste", result, lambda _: edit.pasted(st.session_state["_pasted"])),
        )
        show_refusal("paste")


def _rows(sentence: Sentence) -> list[dict[str, Any]]:
    return [
        {"No.": at + 1, "Word": word, "Head": None if head is None else head + 1, "Label": label, "UPOS": tag}
        for at, (word, head, label, tag) in enumerate(
            zip(sentence.words, sentence.heads, sentence.labels, sentence.upos, strict=True)
        )
    ]


def _table(result: Result) -> None:
    sentence = result.annotated
    rows = _rows(sentence)
    # A new key at each attempt, or the editor would lay its old changes over an undone or a refused one.
    key = f"_table {hash(sentence)} {st.session_state.get('_edits', 0)}"

    def corrected(sentence: Sentence) -> Sentence:
        changes = st.session_state[key]["edited_rows"]
        now = [row | changes.get(at, {}) for at, row in enumerate(rows)]
        heads = [None if row["Head"] is None else int(row["Head"]) - 1 for row in now]
        labels, tags = ([str(row[column] or BLANK) for row in now] for column in ("Label", "UPOS"))
        return edit.with_columns(sentence, heads, labels, tags)

    head = st.column_config.NumberColumn(help="The head's number; 0 for the root.", min_value=0, step=1)
    st.data_editor(
        rows,
        column_config={"Head": head},
        disabled=("No.", "Word"),
        hide_index=True,
        key=key,
        on_change=lambda: apply("table", result, corrected),
    )
