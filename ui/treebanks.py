"""The treebanks that a visitor can open, by the names that links give them."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

import streamlit as st

from engine.errors import CpmiError
from engine.jobs.job import Job, Lane, Priority
from engine.progress import Progress, cancellably, silent
from engine.treebank.catalogue import find_entry
from engine.treebank.download import UNVERIFIED
from engine.treebank.load import (
    DEMO,
    Listing,
    find_online,
    list_treebanks,
    load_treebank,
    split_named,
    with_split,
)
from engine.treebank.reader import read_treebank
from engine.treebank.sentence import ALL_SPLITS, Treebank
from ui.follow import wait_for
from ui.runtime import library, policy, submit
from ui.server.library import Upload, named_file
from ui.server.uploads import TREEBANK, uploaded_treebank
from ui.text import show_error

CLASS_EXAMPLES = "Class examples"
LISTINGS_KEPT_S = 5
SEARCHED_UPLOAD_BYTES = 10**6  # a larger one is read only when it is chosen


def upload_named(name: str) -> Upload | None:
    return library().find(TREEBANK, name)


@cache
def class_examples() -> dict[str, Treebank]:
    """The file of `--examples`, if there is one."""
    if not policy().examples:
        return {}
    return {CLASS_EXAMPLES: replace(read_treebank(Path(policy().examples)), name=CLASS_EXAMPLES)}


def own_treebanks() -> dict[str, Treebank]:
    """The teacher's, and this visitor's small ones."""
    own = dict(class_examples())
    for upload in library().uploads(TREEBANK):
        if upload.size <= SEARCHED_UPLOAD_BYTES:
            with suppress(CpmiError):  # whoever chooses it will be told
                own[upload.name] = uploaded_treebank(library(), upload.name)
    return own


def listings() -> dict[str, Listing]:
    # Not Streamlit's `ttl`, which raises a KeyError if the entry expires while it is read.
    return _listings(time.monotonic() // LISTINGS_KEPT_S)


@lru_cache(maxsize=1)
def _listings(period: float) -> dict[str, Listing]:
    return {row.name: row for row in list_treebanks() if row.on_disk or policy().may_download}


def treebank_names() -> list[str]:
    uploads = (upload.name for upload in library().uploads(TREEBANK))
    return list(dict.fromkeys((DEMO, *class_examples(), *uploads, *listings())))


def treebank_title(name: str) -> str:
    if name == DEMO:
        return "Demo (model-labelled)"
    if name in class_examples() or listing_of(name):
        return name
    upload = upload_named(name)
    return upload.title if upload else f"{named_file(name) or name} (missing)"


def listing_of(name: str) -> Listing | None:
    """The name may end in a split."""
    return listings().get(split_named(name)[0])


def link_name(treebank: Treebank) -> str:
    """What opens it again."""
    upload = upload_named(treebank.name)
    return upload.name if upload else with_split(treebank.name, treebank.split)


def command_name(treebank: Treebank) -> tuple[str, str | None]:
    """What a command line calls it, and its encoding."""
    upload = upload_named(treebank.name)
    return (upload.file_name, upload.encoding or None) if upload else (link_name(treebank), None)


def is_at_hand(name: str) -> bool:
    """Whether it is on this machine."""
    if listing_of(name):
        return not _lacks_files(name)
    return name in class_examples() or bool(upload_named(name))


def needs_download(name: str) -> bool:
    return policy().may_download and _lacks_files(name)


def _lacks_files(name: str) -> bool:
    if (listing := listing_of(name)) is None:
        return False
    split = split_named(name)[1]
    if split == ALL_SPLITS:
        return bool(listing.absent_splits)
    return split in listing.absent_splits if split else not listing.on_disk


def open_treebank(name: str) -> Treebank:
    """Only names on offer, never a path. It does not download: see `offer_download`."""
    if name in class_examples():
        return class_examples()[name]
    if listing_of(name):
        return _shared(name)
    if named_file(name) or upload_named(name):
        return uploaded_treebank(library(), name)
    raise CpmiError(f"There is no treebank called {name!r} here. Choose another, or upload it.")


def offer_download(name: str) -> None:
    """A button that fetches a listed treebank, with its licence beside it."""
    licence = listings()[split_named(name)[0]].licence
    if st.button(f"Download {name} ({licence})", icon=":material/download:", key=f"_get {name}"):
        download_treebanks([name])
    if not find_entry(split_named(name)[0]):
        st.caption(UNVERIFIED)


def add_ud_treebank(name: str) -> str:
    """Ask the UD project about a treebank outside the catalogue, and return the name that now lists it."""
    listed = find_online(name.strip())
    _listings.cache_clear()
    return listed


def download_treebanks(names: list[str]) -> None:
    may_download = policy().may_download

    def fetch(name: str, progress: Progress) -> None:
        _shared(name, may_download, lambda file, done, total: progress(f"Downloading {name}", done, total))
        _listings.cache_clear()

    def work(progress: Progress) -> Iterator[None]:
        for name in names:
            yield cancellably(partial(fetch, name), progress, f"Downloading {name}")

    job = submit(Job(object(), work, Priority.MOMENT, "Downloading", lane=Lane.DOWNLOADS))
    try:
        wait_for([job])
    finally:
        job.cancel()  # any click ends this run of the page, and with it the download
    if not job.error:
        st.rerun()
    show_error(job.error)


_opened: dict[str, Treebank] = {}  # bounded by the treebanks on offer


def _shared(name: str, download: bool = False, progress: Progress = silent) -> Treebank:
    if name not in _opened:
        _opened[name] = load_treebank(name, download=download, progress=progress)
    return _opened[name]
