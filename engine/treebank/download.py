"""Fetching a UD treebank's file into the cache folder."""

import json
import time
from pathlib import Path

from engine.errors import DownloadError, log
from engine.files import write_whole
from engine.paths import cache_folder
from engine.progress import Progress, silent
from engine.treebank.catalogue import Entry, PublishedFile
from engine.treebank.unpack import MAX_UNPACKED_BYTES

SOURCE = "https://raw.githubusercontent.com/UniversalDependencies"
FOLDER_LISTS = "https://api.github.com/repos/UniversalDependencies"
TIMEOUT_S = 20
RETRY_WAITS_S = (0.5, 2)
LONGEST_WAIT_S = 60
UNVERIFIED = "We hold no checksum for it, so it is not verified."


def downloaded_path(entry: Entry, part: str) -> Path:
    return cache_folder() / "treebanks" / entry.release / entry.folder / entry.files[part].name


def advice(entry: Entry, part: str) -> str:
    """Which file to put where, for a machine that is offline."""
    folder = downloaded_path(entry, part).parent
    address = _address(entry, entry.files[part].name)
    return f"Put {address} in {folder}, or in a folder {entry.release} under CPMI_TREEBANKS."


def download_file(entry: Entry, part: str, progress: Progress) -> Path:
    """Nothing is kept unless the whole file arrives, and matches its checksum if we hold one."""
    file = entry.files[part]
    try:
        content = fetch(entry, file.name, progress, file.size or MAX_UNPACKED_BYTES)
        if content is None:
            raise _failure(entry, "the server answered 404")
        if not file.matches(content):
            raise _failure(entry, "what arrived does not match its checksum")
        if not content.endswith((b"\n\n", b"\n\r\n")) and not file.checksum:
            raise _failure(entry, "what arrived does not end as a treebank does")
    except DownloadError as error:
        raise DownloadError(f"{error} {advice(entry, part)}") from error
    path = downloaded_path(entry, part)
    write_whole(path, content)
    log.info(
        "Downloaded %s of %s (Universal Dependencies %s). Licence: %s.%s",
        *(file.name, entry.folder, entry.release, entry.licence, "" if file.checksum else f" {UNVERIFIED}"),
    )
    return path


def fetch(entry: Entry, name: str, progress: Progress = silent, most: int = 10**7) -> bytes | None:
    """A file of the treebank's folder, or None if it has none. With `most` at 0, nothing of it is read."""
    return _get(entry, _address(entry, name), name, progress, most)


def folder_list(entry: Entry) -> list[PublishedFile]:
    """Every file of the treebank's folder. GitHub answers only 60 such questions an hour."""
    address = f"{FOLDER_LISTS}/{entry.folder}/contents?ref={entry.release}"
    try:
        rows = json.loads(_get(entry, address, "the list of files", silent, 10**7) or b"")
        return [PublishedFile(row["name"], row["size"], f"git-blob:{row['sha']}") for row in rows]
    except (ValueError, KeyError, TypeError) as error:
        raise _failure(entry, "the server gave no list of its files") from error


def _get(entry: Entry, address: str, name: str, progress: Progress, most: int) -> bytes | None:
    import httpx2

    asked = 0
    for wait in (0, *RETRY_WAITS_S):
        time.sleep(max(wait, asked))
        try:
            return _receive(entry, address, name, progress, most)
        except httpx2.HTTPStatusError as error:
            answer = error.response
            cause = f"the server answered {answer.status_code}"
            seconds = answer.headers.get("retry-after", "")
            asked = int(seconds) if seconds.isdecimal() else 0
            may_pass = answer.is_server_error or answer.status_code == httpx2.codes.TOO_MANY_REQUESTS
            if not may_pass or asked > LONGEST_WAIT_S:
                break
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError):
            cause = "the connection failed"
    raise _failure(entry, f"{cause}, and asks to wait {asked:,} seconds" if asked else cause)


def _receive(entry: Entry, address: str, name: str, progress: Progress, most: int) -> bytes | None:
    import httpx2

    received = bytearray()
    with httpx2.stream("GET", address, timeout=TIMEOUT_S, follow_redirects=True) as answer:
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
