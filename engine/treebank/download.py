"""Fetching a UD treebank's file into the cache folder."""

import time
from pathlib import Path

from engine.errors import DownloadError, log
from engine.files import write_whole
from engine.paths import cache_folder
from engine.progress import Progress, silent
from engine.treebank.catalogue import Entry
from engine.treebank.unpack import MAX_UNPACKED_BYTES

SOURCE = "https://raw.githubusercontent.com/UniversalDependencies"
TIMEOUT_S = 20
RETRY_WAITS_S = (0.5, 2)
UNVERIFIED = "We hold no checksum for it, so it is not verified."


def downloaded_path(entry: Entry, split: str) -> Path:
    return cache_folder() / "treebanks" / entry.release / entry.folder / entry.files[split].name


def advice(entry: Entry, split: str) -> str:
    """Which file to put where, for a machine that is offline."""
    folder = downloaded_path(entry, split).parent
    address = _address(entry, entry.files[split].name)
    return f"Put {address} in {folder}, or in a folder that CPMI_TREEBANKS names."


def download_file(entry: Entry, split: str, progress: Progress) -> Path:
    """Nothing is kept unless the whole file arrives, and matches its checksum if we hold one."""
    file = entry.files[split]
    try:
        content = fetch(entry, file.name, progress, file.size or MAX_UNPACKED_BYTES)
        if content is None:
            raise _failure(entry, "the server answered 404")
        if not file.matches(content):
            raise _failure(entry, "what arrived does not match its checksum")
        if not content.endswith((b"\n\n", b"\n\r\n")) and not file.checksum:
            raise _failure(entry, "what arrived does not end as a treebank does")
    except DownloadError as error:
        raise DownloadError(f"{error} {advice(entry, split)}") from error
    path = downloaded_path(entry, split)
    write_whole(path, content)
    log.info(
        "Downloaded %s of %s (Universal Dependencies %s). Licence: %s.%s",
        *(file.name, entry.folder, entry.release, entry.licence, "" if file.checksum else f" {UNVERIFIED}"),
    )
    return path


def fetch(entry: Entry, name: str, progress: Progress = silent, most: int = 10**7) -> bytes | None:
    """A file of the treebank's folder, or None if it has none. With `most` at 0, nothing of it is read."""
    import httpx2

    for wait in (0, *RETRY_WAITS_S):
        time.sleep(wait)
        try:
            return _receive(entry, name, progress, most)
        except httpx2.HTTPStatusError as error:
            cause = f"the server answered {error.response.status_code}"
            if not error.response.is_server_error:
                break
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError):
            cause = "the connection failed"
    raise _failure(entry, cause)


def _receive(entry: Entry, name: str, progress: Progress, most: int) -> bytes | None:
    import httpx2

    received = bytearray()
    with httpx2.stream("GET", _address(entry, name), timeout=TIMEOUT_S, follow_redirects=True) as answer:
        if answer.status_code == httpx2.codes.NOT_FOUND:
            return None
        total = int(answer.raise_for_status().headers.get("content-length", 0))
        for chunk in answer.iter_bytes(2**16) if most else ():
            received += chunk
            if len(received) > most:
                raise _failure(entry, f"the server sent more than {name} holds")
            progress(f"Downloading {name}", answer.num_bytes_downloaded, total)
    return bytes(received)


def _failure(entry: Entry, cause: str) -> DownloadError:
    return DownloadError(f"Cannot download {entry.name}: {cause}.")


def _address(entry: Entry, name: str) -> str:
    return f"{SOURCE}/{entry.folder}/{entry.release}/{name}"
