"""A visitor's own data: a treebank file, raw text, matrices or a recipe, or any UD treebank."""

from collections.abc import Callable

import streamlit as st

from engine.corpus.raw_text import parse_requests, parsed_treebank
from engine.errors import CpmiError
from engine.jobs.estimates import cost_in_words
from engine.jobs.job import State
from engine.jobs.scoring import corpus_job
from engine.models.spec import ModelSpec
from engine.treebank.detect import language_of
from ui.library import upload_list
from ui.runtime import library, open_model, policy, service, submit
from ui.server.admission import is_long_download
from ui.server.library import Upload, named_file
from ui.server.uploads import MATRICES, RECIPE, TREEBANK, add_model, add_parsed_text, add_treebank, model_kind
from ui.state import change, current_link, remembered, setting
from ui.text import plain, show_error
from ui.treebanks import add_ud_treebank, open_treebank

TEXT_FILE = "text.conllu"
AS_TREEBANK, AS_SCHEME = "Treebank", "Second gold file"


def own_data_menu(second_gold: bool = True) -> None:
    forms: dict[str, Callable[[], None]] = {"Treebank file": lambda: _treebank_form(second_gold)}
    # Parsing text is a corpus run, and imported matrices are a model that is not on the list.
    if policy().may_run_corpora and policy().may_name_models:
        forms |= {"Raw text": _text_form, "Matrices or recipe": _model_form}
    if policy().may_download:
        forms["UD name"] = _name_form
    with st.popover("Use your own data", icon=":material/upload:", width="stretch"), st.container(width=460):
        *tabs, kept = st.tabs([*forms, "Your uploads"])
        for tab, form in zip(tabs, forms.values(), strict=True):
            with tab:
                form()
        with kept:
            upload_list({TREEBANK: _use_treebank, MATRICES: _use_model, RECIPE: _use_model})
        if refusal := st.session_state.get("_refusal"):
            show_error(f"{refusal} Your earlier choice stays.")


def collect_finished() -> None:
    """Open the treebank or the recipe that a job has made. Call it before the controls."""
    for key, use in (("_parsing", _use_treebank), ("_tuning", _use_model)):
        job = st.session_state.get(key)
        if job and not job.active:
            del st.session_state[key]
            if job.state is State.DONE:
                use(job.result)
            elif job.error:
                show_error(job.error)


def imported_models() -> list[ModelSpec]:
    """Each with a button that takes it out of the view."""
    names = remembered("imported", list[str](), lambda name: bool(named_file(name)))
    for name in names:
        st.button(
            f"Leave out {plain(named_file(name))}",
            f"_leave {name}",
            icon=":material/close:",
            on_click=change,
            kwargs={"imported": [each for each in names if each != name]},
        )
    return [open_model(name) for name in names if library().find(model_kind(name), name)]


def require_imported() -> None:
    """Call it after the controls are drawn, so that a missing file can be uploaded again."""
    for name in setting("imported"):
        library().require(model_kind(name), name)


def _treebank_form(second_gold: bool) -> None:
    if second_gold:
        st.radio("Use it as", (AS_TREEBANK, AS_SCHEME), key="_role", horizontal=True)
    _uploader("CoNLL-U, another CoNLL layout or MaltTab; plain, .gz or .xz", "_file", _take_treebank)
    st.text_input(
        "Encoding, if it is not Unicode", key="_encoding", on_change=_attempt, args=(_take_treebank,)
    )


def _text_form() -> None:
    st.text_area("Text in any language", key="_raw_text", help="The reference parser predicts its trees.")
    cost = st.session_state.get("_parser_cost")
    label = f"Go ahead: it takes {cost}" if cost else "Parse it"
    st.button(label, "_parse", on_click=_attempt, args=(_start_parsing,), type="primary")


def _model_form() -> None:
    _uploader("An npz file or a recipe's JSON file, to use as a model", "_matrices", _take_model)
    st.caption("An npz file has one words × words array for each sentence, named by the sentence's id.")


def _name_form() -> None:
    st.text_input(
        "Any Universal Dependencies treebank",
        placeholder="UD_Welsh-CCG, or UD_Welsh-CCG@r2.16",
        key="_ud_name",
        on_change=_attempt,
        args=(_take_name,),
    )
    st.caption("You see its licence before it is downloaded.")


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
    if state.setdefault("_encoding_of", file.file_id) != file.file_id:  # it was typed for another file
        state["_encoding"], state["_encoding_of"] = "", file.file_id
    first = open_treebank(setting("treebank")) if state.get("_role") == AS_SCHEME else None
    upload = add_treebank(library(), policy(), file.name, file.getvalue(), state["_encoding"].strip(), first)
    if first:
        change(second_gold=upload.name)
    else:
        _use_treebank(upload)


def _take_name() -> None:
    if name := st.session_state["_ud_name"]:
        change(treebank=add_ud_treebank(name), second_gold=None)


def _start_parsing() -> None:
    text, kept, scores = st.session_state["_raw_text"], library(), service()
    policy().check_upload(len(text))
    requests = parse_requests(text)
    if not st.session_state.pop("_parser_cost", None) and is_long_download(requests[0].spec):
        st.session_state["_parser_cost"] = cost_in_words(scores.stopwatch.seconds(requests), requests)
        return

    def keep() -> Upload:
        """The run does this, so that a reload on the way loses nothing."""
        return add_parsed_text(kept, parsed_treebank(scores, requests, TEXT_FILE, language_of(text)))

    st.session_state["_parsing"] = submit(corpus_job(scores, text, requests, "Your text", finish=keep))


def _take_model() -> None:
    if (file := st.session_state.get("_matrices")) is not None:
        treebank = open_treebank(setting("treebank"))
        _use_model(add_model(library(), policy(), file.name, file.getvalue(), treebank))


def _use_treebank(upload: Upload) -> None:
    change(treebank=upload.name, second_gold=None)


def _use_model(upload: Upload) -> None:
    change(imported=list(dict.fromkeys((*current_link().get("imported", ()), upload.name))))
