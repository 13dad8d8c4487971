"""Correcting the reference tree and the word split, with undo."""

from collections.abc import Callable

import streamlit as st

from engine.errors import CpmiError
from engine.sentence import edit
from engine.treebank.sentence import BLANK, Sentence
from ui.runtime import policy
from ui.text import show_error

UNDO_STEPS = 100
_UNDONE = ("text", "id", "part", "tree")


def apply(change: Callable[[], Sentence], is_new_text: bool = False) -> None:
    """For callbacks. A refused change leaves all as it was, and its reason is shown once."""
    state = st.session_state
    try:
        sentence = change()
        policy().check_words(len(sentence))
    except CpmiError as error:
        state["_refused_edit"] = str(error)
        return
    _set_tree(edit.to_link(sentence))
    state["_edits"] = state.get("_edits", 0) + 1
    if is_new_text:
        state.update(text=sentence.text, id="", pair="")


def undo_buttons() -> None:
    state = st.session_state
    history = state.get("_undo")
    if history and (state["tree"] or history[-1]["text"] == state["text"]):
        st.button("Undo", icon=":material/undo:", on_click=lambda: st.session_state.update(history.pop()))
    if state["tree"]:
        st.button("Discard edits", on_click=_set_tree, args=("",))


def show_refusal() -> None:
    if reason := st.session_state.pop("_refused_edit", ""):
        show_error(reason)


def _set_tree(tree: str) -> None:
    state = st.session_state
    state["_undo"] = [*state.get("_undo", []), {key: state[key] for key in _UNDONE}][-UNDO_STEPS:]
    state["tree"] = tree


def editors(sentence: Sentence) -> None:
    table, others = st.columns([3, 2], gap="large")
    with table:
        _table(sentence)
    with others, st.form("split", border=False):
        key = f"_split {hash(sentence.words)}"
        st.text_input("Word split: put a space between words", " ".join(sentence.words), key=key)
        st.form_submit_button(
            "Split this way",
            on_click=lambda: apply(lambda: edit.with_words(sentence, st.session_state[key].split())),
        )
    with others, st.form("paste", border=False):
        st.text_area("Or paste one sentence in CoNLL-U", key="_pasted", height=150, max_chars=50_000)
        st.form_submit_button(
            "Use this tree", on_click=lambda: apply(lambda: edit.pasted(st.session_state["_pasted"]), True)
        )


def _table(sentence: Sentence) -> None:
    rows = [
        {"No.": at + 1, "Word": word, "Head": None if head is None else head + 1, "Label": label, "UPOS": tag}
        for at, (word, head, label, tag) in enumerate(
            zip(sentence.words, sentence.heads, sentence.labels, sentence.upos, strict=True)
        )
    ]
    # A new key for each tree, or the editor would lay its old changes over an undone one.
    key = f"_table {hash(sentence)} {st.session_state.get('_edits', 0)}"

    def corrected() -> Sentence:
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
        on_change=lambda: apply(corrected),
    )
