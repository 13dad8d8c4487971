"""Uploading stimuli. What a file leaves open is asked only then, and the answer ends with that file."""

import streamlit as st

from engine.errors import CpmiError
from engine.tasks.stimuli.design import Form
from engine.tasks.stimuli.headings import NoHeaderError
from engine.tasks.stimuli.sheets import EncodingError
from ui.library import upload_list
from ui.runtime import library, policy
from ui.server.library import Upload
from ui.server.stimuli import STIMULI, add_stimuli, limits_of
from ui.state import change
from ui.text import plain, show_error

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
        file = st.file_uploader(
            "CSV, TSV, xlsx or JSON Lines with a column headed *sentence*, or one sentence a line. "
            f"Up to {limits.sentences:,} sentences.",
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
    change(stimuli=upload.name, rows_page=None)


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
        st.multiselect("A column for each condition", refusal.headings, key=f"_conditions {file_id}")
        st.button("Use these columns", on_click=_take_file, args=(language,))


def _take_file(language: str | None) -> None:
    state = st.session_state
    state.pop(_REFUSAL, None)
    if file := state[_FILE]:
        encoding, conditions = (state.get(f"{key} {file.file_id}") for key in ("_encoding", "_conditions"))
        form = Form(language, encoding, tuple(conditions or ()))
        try:
            use(add_stimuli(library(), policy(), file.name, file.getvalue(), form))
        except CpmiError as error:
            state[_REFUSAL] = error
