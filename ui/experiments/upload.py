"""Uploading stimuli. What a file leaves open is asked only then, and the answer ends with that file."""

import streamlit as st

from engine.errors import CpmiError
from engine.tasks.stimuli.design import Form, condition_names
from engine.tasks.stimuli.headings import NoHeaderError
from engine.tasks.stimuli.sheets import EncodingError
from ui.library import upload_list
from ui.runtime import library, policy
from ui.server.library import Upload
from ui.server.stimuli import STIMULI, add_stimuli, add_suites, limits_of
from ui.state import change
from ui.text import errors_shown, plain, show_error

ENCODINGS = {  # those of Excel's plain CSV
    "cp1252": "Western Europe or the Americas",
    "mac-roman": "The same, on a Mac",
    "cp1250": "Central Europe",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_FILE, _REFUSAL = "_stimuli_file", "_stimuli_refusal"


def upload_menu(language: str | None) -> None:
    limits = limits_of(policy())
    with st.popover("Upload", icon=":material/upload:"), st.container(width=380):
        place = st.container()
        are_several = st.toggle("Several SyntaxGym suites at once", key="_several_suites")
        with place:
            if are_several:
                _suites_uploader(language)
            else:
                file = st.file_uploader(
                    "CSV, TSV, xlsx or JSON Lines with a column headed *sentence*, one sentence a line, or a "
                    f"SyntaxGym suite. Up to {limits.sentences:,} sentences.",
                    key=_FILE,
                    on_change=_take_file,
                    args=(language,),
                    max_upload_size=limits.bytes // 10**6,
                )
                with st.container():
                    if file:
                        _ask_about(file.name, file.file_id, language)
        upload_list({STIMULI: use})


def use(upload: Upload) -> None:
    change(stimuli=upload.name)
    forget_design()


def forget_design() -> None:
    """These settings name things of the stimuli that were open."""
    change(factors=None, between=None, prediction=None, failed=None, rows_page=None)


def _suites_uploader(language: str | None) -> None:
    limits = limits_of(policy())
    files = st.file_uploader(
        f"The suites' JSON files. Up to {limits.sentences:,} sentences in all.",
        accept_multiple_files=True,
        key="_suite_files",
        max_upload_size=limits.bytes // 10**6,
    )
    if st.button("Use these suites", disabled=not files):
        with errors_shown():
            use(add_suites(library(), policy(), {file.name: file.getvalue() for file in files}, language))
            st.rerun()


def _ask_about(name: str, file_id: str, language: str | None) -> None:
    refusal = st.session_state.get(_REFUSAL)
    if isinstance(refusal, EncodingError):
        st.warning(plain(f"{name} is in an older encoding, as Excel's plain CSV is. Choose which."))
    elif isinstance(refusal, NoHeaderError):
        st.warning(plain(f"{refusal.cause}. Head one so, or choose the columns that hold sentences."))
    elif refusal:
        show_error(f"{refusal} The earlier stimuli stay.")
    if isinstance(refusal, EncodingError) or st.session_state.get(f"_encoding {file_id}"):
        st.selectbox(
            "Encoding",
            list(ENCODINGS),
            None,
            ENCODINGS.__getitem__,
            key=f"_encoding {file_id}",
            on_change=_take_file,
            args=(language,),
        )
    if isinstance(refusal, NoHeaderError):
        st.session_state[f"_headings {file_id}"] = refusal.headings
    if headings := st.session_state.get(f"_headings {file_id}"):  # they stay, as a separator may follow
        st.multiselect("A column for each condition", headings, key=f"_conditions {file_id}")
        st.multiselect("Or one for each region, in order", headings, key=f"_regions {file_id}")
        st.button("Use these columns", on_click=_take_file, args=(language,))
    if not name.lower().endswith(".json"):
        with st.container(horizontal=True):
            for key, label, example in (
                ("_separator", "Sign between regions", "|"),
                ("_names", "Their names", "A,B"),
            ):
                st.text_input(
                    label, key=f"{key} {file_id}", placeholder=example, on_change=_take_file, args=(language,)
                )


def _take_file(language: str | None) -> None:
    state = st.session_state
    state.pop(_REFUSAL, None)
    if file := state[_FILE]:
        keys = ("_encoding", "_conditions", "_regions", "_separator", "_names")
        encoding, conditions, regions, separator, names = (state.get(f"{key} {file.file_id}") for key in keys)
        try:
            form = Form(
                language,
                encoding,
                tuple(conditions or ()),
                regions=tuple(regions or ()),
                separator=separator or "",
                region_names=condition_names(names or ""),
            )
            use(add_stimuli(library(), policy(), file.name, file.getvalue(), form))
        except CpmiError as error:
            state[_REFUSAL] = error
