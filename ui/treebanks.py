"""The treebanks that a visitor can open. Uploads live in their own session, so nobody else sees them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import streamlit as st

from engine.errors import CpmiError
from engine.progress import Progress, silent
from engine.treebank.load import DEMO, Listing, list_treebanks, load_treebank
from engine.treebank.reader import read_bytes, read_treebank
from engine.treebank.sentence import Treebank
from ui.runtime import policy

MAX_UPLOADS = 5
CLASS_EXAMPLES = "Class examples"


def uploads() -> dict[str, Treebank]:
    return st.session_state.setdefault("_uploads", {})


@cache
def class_examples() -> dict[str, Treebank]:
    """The file of `--examples`, if there is one."""
    if not policy().examples:
        return {}
    return {CLASS_EXAMPLES: replace(read_treebank(Path(policy().examples)), name=CLASS_EXAMPLES)}


def own_treebanks() -> dict[str, Treebank]:
    """The teacher's and this visitor's."""
    return class_examples() | uploads()


def add_upload(treebank: Treebank) -> str:
    """Keep it for this visitor, and return the name that opens it."""
    name = f"{treebank.name} (yours)"
    uploads().pop(name, None)
    uploads()[name] = replace(treebank, name=name)
    for old in list(uploads())[:-MAX_UPLOADS]:
        del uploads()[old]
    return name


def read_upload(data: bytes, file_name: str, encoding: str | None = None) -> Treebank:
    policy().check_upload(len(data))
    return read_bytes(data, file_name, encoding, policy().max_unpacked_bytes)


@st.cache_resource(ttl=5, show_spinner=False)
def listings() -> dict[str, Listing]:
    return {row.name: row for row in list_treebanks() if row.on_disk or policy().may_download}


def treebank_names() -> list[str]:
    return list(dict.fromkeys((DEMO, *own_treebanks(), *listings())))


def treebank_title(name: str) -> str:
    return "Demo (model-labelled)" if name == DEMO else name


def is_at_hand(name: str) -> bool:
    """Whether opening it needs no download."""
    return name in own_treebanks() or (name in listings() and listings()[name].on_disk)


def open_treebank(name: str) -> Treebank:
    """Only names on offer, never a path. It does not download: see `offer_download`."""
    if name in own_treebanks():
        return own_treebanks()[name]
    if name not in listings():
        raise CpmiError(
            f"There is no treebank called {name!r} here. An upload lasts only as long as its tab."
        )
    return _shared(name)


def opened_treebanks() -> list[Treebank]:
    """Those in which a typed text is looked up."""
    return [*own_treebanks().values(), *(_opened.values() if DEMO in _opened else [_shared(DEMO)])]


def offer_download(name: str) -> None:
    """A button that fetches a catalogue treebank, with its licence beside it."""
    if st.button(
        f"Download {name} ({listings()[name].licence})", icon=":material/download:", key=f"_get {name}"
    ):
        download_treebanks([name])


def download_treebanks(names: list[str]) -> None:
    bar = st.progress(0.0)

    def show(task: str, done: float, total: float) -> None:
        bar.progress(min(1.0, done / total) if total else 0.0, f"Downloading {name}")

    for name in names:
        _shared(name, policy().may_download, show)
        listings.clear()
    st.rerun()


_opened: dict[str, Treebank] = {}  # bounded by the treebanks on offer


def _shared(name: str, download: bool = False, progress: Progress = silent) -> Treebank:
    if name not in _opened:
        _opened[name] = load_treebank(name, download=download, progress=progress)
    return _opened[name]
