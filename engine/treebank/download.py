"""Fetching a catalogue file into the cache folder."""

import io
from collections.abc import Callable
from pathlib import Path

from engine.errors import CpmiError, log
from engine.files import write_whole
from engine.paths import cache_folder
from engine.progress import Progress
from engine.treebank.catalogue import Entry

SOURCE = "https://raw.githubusercontent.com/UniversalDependencies"
TIMEOUT_S = 20
_LARGEST_OF_UNKNOWN_SIZE = 10**8


def downloaded_path(entry: Entry, split: str) -> Path:
    return cache_folder() / "treebanks" / entry.release / entry.folder / entry.files[split].name


def advice(entry: Entry, split: str) -> str:
    """Which file to put where, for a machine that is offline."""
    folder = downloaded_path(entry, split).parent
    return f"Put {_address(entry, split)} in {folder}, or in a folder that CPMI_TREEBANKS names."


def download_file(entry: Entry, split: str, progress: Progress) -> Path:
    """Nothing is kept unless the whole file arrives and matches its checksum."""
    import pooch

    file = entry.files[split]
    failure = f"Cannot download {entry.name}"

    def report(done: int) -> None:
        if done > (file.size or _LARGEST_OF_UNKNOWN_SIZE):
            raise CpmiError(f"{failure}: the server sent more than {file.name} holds. {advice(entry, split)}")
        progress(f"Downloading {file.name}", done, file.size or 0)

    received = _ReportingBuffer(report)
    try:
        pooch.HTTPDownloader(chunk_size=2**16, timeout=TIMEOUT_S)(_address(entry, split), received, None)
    except (OSError, ValueError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the server answered {status}" if status else "the connection failed"
        raise CpmiError(f"{failure}: {cause}. {advice(entry, split)}") from error
    if not file.matches(received.getvalue()):
        raise CpmiError(f"{failure}: what arrived does not match its checksum. {advice(entry, split)}")
    path = downloaded_path(entry, split)
    write_whole(path, received.getvalue())
    log.info(
        "Downloaded %s of %s (Universal Dependencies %s). Licence: %s.",
        *(file.name, entry.folder, entry.release, entry.licence),
    )
    return path


def _address(entry: Entry, split: str) -> str:
    return f"{SOURCE}/{entry.folder}/{entry.release}/{entry.files[split].name}"


class _ReportingBuffer(io.BytesIO):
    def __init__(self, report: Callable[[int], None]) -> None:
        super().__init__()
        self._report = report

    def write(self, chunk: bytes) -> int:  # type: ignore[override]
        self._report(self.tell() + len(chunk))
        return super().write(chunk)
