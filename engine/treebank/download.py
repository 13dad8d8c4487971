"""Fetching a catalogue file into the cache folder."""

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
    import httpx2

    def failure(cause: str) -> CpmiError:
        return CpmiError(f"Cannot download {entry.name}: {cause}. {advice(entry, split)}")

    file, received = entry.files[split], bytearray()
    try:
        with httpx2.stream("GET", _address(entry, split), timeout=TIMEOUT_S, follow_redirects=True) as answer:
            if not answer.is_success:
                raise failure(f"the server answered {answer.status_code}")
            for chunk in answer.iter_bytes(2**16):
                received += chunk
                if len(received) > (file.size or _LARGEST_OF_UNKNOWN_SIZE):
                    raise failure(f"the server sent more than {file.name} holds")
                progress(f"Downloading {file.name}", len(received), file.size or 0)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        raise failure("the connection failed") from error
    if not file.matches(content := bytes(received)):
        raise failure("what arrived does not match its checksum")
    path = downloaded_path(entry, split)
    write_whole(path, content)
    log.info(
        "Downloaded %s of %s (Universal Dependencies %s). Licence: %s.",
        *(file.name, entry.folder, entry.release, entry.licence),
    )
    return path


def _address(entry: Entry, split: str) -> str:
    return f"{SOURCE}/{entry.folder}/{entry.release}/{entry.files[split].name}"
