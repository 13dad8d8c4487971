"""A visitor's own data: a treebank file, raw text, or matrices from elsewhere. It stays in their session."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from engine.corpus.raw_text import parse_requests, parsed_treebank
from engine.errors import CpmiError
from engine.files import write_whole
from engine.models.families.imported import imported_table
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.schemes.second_gold import with_trees_from
from engine.scoring.worker import State
from engine.treebank.sentence import Treebank
from ui.runtime import admission, policy, service, visitor
from ui.text import plain, show_error
from ui.treebanks import add_upload, open_treebank, read_upload

TEXT_FILE = "text.conllu"
AS_TREEBANK, AS_SCHEME = "Treebank", "Second gold file"


def own_data_menu() -> None:
    with st.popover("Use your own data", icon=":material/upload:", width="stretch"), st.container(width=380):
        # Parsing text is a corpus run, and imported matrices are a model that is not on the list.
        if not (policy().may_run_corpora and policy().may_name_models):
            _treebank_form()
        else:
            file, text, matrices = st.tabs(["Treebank file", "Raw text", "Matrices"])
            with file:
                _treebank_form()
            with text:
                st.text_area("English text", key="_raw_text", help="The reference parser predicts its trees.")
                st.button("Parse it", on_click=_attempt, args=(_start_parsing,), type="primary")
            with matrices:
                _uploader("An npz file, to use as a model", "_matrices", _take_matrices)
                st.caption("One words × words array for each sentence, named by the sentence's id.")
        if refusal := st.session_state.get("_refusal"):
            show_error(f"{refusal} Your earlier choice stays.")


def collect_parsed_text() -> None:
    """Once the parser has been through the text, that becomes the treebank. Call it before the controls."""
    job, requests = st.session_state.get("_parsing", (None, []))
    if job and not job.active:
        del st.session_state["_parsing"]
        if job.state is State.DONE:
            st.session_state.update(
                treebank=_kept(parsed_treebank(service(), requests, TEXT_FILE)), second_gold=""
            )
        elif job.error:
            show_error(job.error)


def imported_models() -> list[ModelSpec]:
    """Each with a button that removes it."""
    for name in _imported():
        label = f"Remove {plain(name)}"
        st.button(label, f"_remove {name}", icon=":material/close:", on_click=_remove, args=(name,))
    return list(_imported().values())


def file_of(name: str) -> tuple[str, str | None]:
    """The treebank as a command line names it, and its encoding."""
    return st.session_state.get("_files", {}).get(name, (name, None))


def _imported() -> dict[str, ModelSpec]:
    return st.session_state.setdefault("_imported", {})


def _remove(name: str) -> None:
    _imported().pop(name, None)


def _treebank_form() -> None:
    st.radio("Use it as", (AS_TREEBANK, AS_SCHEME), key="_role", horizontal=True)
    _uploader("CoNLL-U or CoNLL-X; plain, .gz or .xz", "_file", _take_treebank)
    st.text_input(
        "Encoding, if it is not Unicode", key="_encoding", on_change=_attempt, args=(_take_treebank,)
    )


def _uploader(label: str, key: str, take: Callable[[], None]) -> None:
    st.file_uploader(label, key=key, on_change=_attempt, args=(take,), max_upload_size=policy().max_upload_mb)


def _attempt(action: Callable[[], None]) -> None:
    st.session_state["_refusal"] = ""
    try:
        action()
    except CpmiError as error:
        st.session_state["_refusal"] = str(error)


def _take_treebank() -> None:
    state = st.session_state
    if (file := state.get("_file")) is None:
        return
    encoding = state["_encoding"].strip() or None
    treebank = read_upload(file.getvalue(), file.name, encoding)
    if state["_role"] == AS_SCHEME:
        with_trees_from(open_treebank(state["treebank"]), treebank)
        state["second_gold"] = _kept(treebank, encoding)
    else:
        state.update(treebank=_kept(treebank, encoding), second_gold="")


def _kept(treebank: Treebank, encoding: str | None = None) -> str:
    name = add_upload(treebank)
    st.session_state.setdefault("_files", {})[name] = (treebank.name, encoding)
    return name


def _start_parsing() -> None:
    text = st.session_state["_raw_text"]
    policy().check_upload(len(text))
    requests = parse_requests(text)
    st.session_state["_parsing"] = (admission().start_run(text, requests, "Your text", visitor()), requests)


def _take_matrices() -> None:
    if (file := st.session_state.get("_matrices")) is None:
        return
    policy().check_upload(file.size)
    # The folder is deleted with the session. Each upload has its own file, so a refused one harms no other.
    if "_folder" not in st.session_state:
        st.session_state["_folder"] = TemporaryDirectory(prefix="cpmi-")
    name = Path(file.name).stem[:60] + ".npz"
    path = Path(st.session_state["_folder"].name, file.file_id, name)
    write_whole(path, file.getvalue())
    spec = replace(resolve_model(str(path)), name=name)
    treebank = open_treebank(st.session_state["treebank"])
    if not [sentence for sentence in treebank.sentences if imported_table(spec, sentence)]:
        raise CpmiError(f"{name} has no array named after a sentence of {treebank.name}.")
    _imported()[name] = spec
