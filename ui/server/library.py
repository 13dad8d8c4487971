"""The library of uploads: on disk for one person, in memory for each browser of a classroom.

It keeps files as they came, and knows nothing of what is in them.

On disk, a file lies in the folder `ID`, beside `ID.json` with `format` and the fields of `Upload`.
"""

from __future__ import annotations

import hashlib
import json
import re
import shutil
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from engine.errors import CpmiError, log
from engine.files import write_whole

FORMAT_VERSION = 1
ID_DIGITS = 8
UPLOADS_A_BROWSER, CLASSROOM_BYTES, CLASSROOM_HOURS = 5, 200 * 10**6, 4
_LINK_NAME = re.compile(rf"(.+)~[0-9a-f]{{{ID_DIGITS}}}")
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]')
_NAME_CHARACTERS = 60  # from the end, where the extension is; at four bytes each they fit any file system


@dataclass(frozen=True)
class Upload:
    kind: str  # such as "treebank"; the list of uploads shows it
    file_name: str
    id: str  # from its content, so that a link never opens another file of the same name
    size: int
    added: str  # ISO 8601
    number: int = 1  # among the files of this name
    encoding: str = ""
    language: str = ""

    @property
    def name(self) -> str:
        """What stands for it in a link."""
        return f"{self.file_name}~{self.id}"

    @property
    def title(self) -> str:
        return f"{self.file_name} (yours{f', {self.number}' if self.number > 1 else ''})"


def _id_of(upload: Upload, data: bytes) -> str:
    named = json.dumps([upload.kind, upload.file_name, upload.encoding]).encode()
    return hashlib.sha256(named + data).hexdigest()[:ID_DIGITS]


def named_file(name: str) -> str:
    """The file's name in what a link calls an upload. Empty for any other name."""
    match = _LINK_NAME.fullmatch(name)
    return match[1] if match else ""


class Library(ABC):
    terms: str  # how long uploads last, and who sees them

    def __init__(self, lock: threading.RLock) -> None:
        self._lock = lock

    def uploads(self, kind: str = "") -> list[Upload]:
        """Newest first."""
        fitting = (each for each in self._listed() if kind in ("", each.kind))
        return sorted(fitting, key=lambda each: each.added, reverse=True)

    def find(self, kind: str, name: str) -> Upload | None:
        """By its name or its title."""
        return next((each for each in self.uploads(kind) if name in (each.name, each.title)), None)

    def require(self, kind: str, name: str) -> Upload:
        if upload := self.find(kind, name):
            return upload
        raise CpmiError(
            f"{named_file(name) or name} is not among your uploads. {self.terms} "
            "Upload the same file again, and this link will open it."
        )

    def add(self, kind: str, file_name: str, data: bytes, encoding: str = "", language: str = "") -> Upload:
        """The same file is kept once. Another of the same name stands beside it, with a number."""
        file_name = " ".join(file_name.split())[-_NAME_CHARACTERS:] or "upload"
        added = datetime.now(UTC).isoformat(timespec="microseconds")
        upload = Upload(kind, file_name, "", len(data), added, 1, encoding, language)
        upload = replace(upload, id=_id_of(upload, data))
        with self._lock:
            namesakes = {each.id: each.number for each in self._listed() if each.file_name == file_name}
            upload = replace(upload, number=namesakes.get(upload.id, max(namesakes.values(), default=0) + 1))
            self._keep(upload, data)
        return upload

    @abstractmethod
    def read(self, upload: Upload) -> bytes: ...

    @abstractmethod
    def remove(self, upload: Upload) -> None: ...

    def path(self, upload: Upload) -> Path:
        """For a reader that needs a file."""
        raise CpmiError(f"This server keeps uploads in memory, so it cannot use {upload.file_name}.")

    def checked_path(self, upload: Upload) -> Path:
        """Only while the file is the one that was uploaded."""
        path = self.path(upload)
        with _reading(upload):
            status = path.stat()
            if _stored_id(upload, path, status.st_size, status.st_mtime_ns) != upload.id:
                raise CpmiError(f"{upload.title} has been cut short or changed on disk. Upload it again.")
        return path

    @abstractmethod
    def _listed(self) -> list[Upload]: ...

    @abstractmethod
    def _keep(self, upload: Upload, data: bytes) -> None: ...


class DiskLibrary(Library):
    """A record `ID.json` and a folder `ID` for each upload. The record is written last, and removed first."""

    terms = "Uploads stay on this machine until you remove them."

    def __init__(self, folder: Path) -> None:
        super().__init__(threading.RLock())
        self.folder = folder

    def path(self, upload: Upload) -> Path:
        stored_as = _UNSAFE_IN_A_NAME.sub("_", upload.file_name).rstrip(". ") or "upload"
        return self.folder / upload.id / stored_as

    def read(self, upload: Upload) -> bytes:
        with _reading(upload):
            return self.checked_path(upload).read_bytes()

    def remove(self, upload: Upload) -> None:
        try:
            (self.folder / f"{upload.id}.json").unlink(missing_ok=True)
        except OSError as error:
            raise CpmiError(f"Cannot remove {upload.title}: {error.strerror}.") from error
        shutil.rmtree(self.folder / upload.id, ignore_errors=True)

    def _listed(self) -> list[Upload]:
        records = (_read_record(path) for path in self.folder.glob(f"{'[0-9a-f]' * ID_DIGITS}.json"))
        return [record for record in records if record]

    def _keep(self, upload: Upload, data: bytes) -> None:
        write_whole(self.path(upload), data)
        record = {"format": FORMAT_VERSION} | asdict(upload)
        write_whole(self.folder / f"{upload.id}.json", json.dumps(record, indent=1))


@contextmanager
def _reading(upload: Upload) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CpmiError(f"Cannot read {upload.title}: {error.strerror}. Upload it again.") from error


@lru_cache
def _stored_id(upload: Upload, path: Path, size: int, modified: int) -> str:
    return _id_of(upload, path.read_bytes())


def _read_record(path: Path) -> Upload | None:
    """None for one that cannot be read. It stays where it is, and the others still open."""
    try:
        record = json.loads(path.read_bytes())
        if (version := record.pop("format")) == FORMAT_VERSION:
            if not isinstance(record.get("added"), str):  # it only orders the list
                record["added"] = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()
            upload = Upload(**record | {"id": path.stem})
            if any(type(getattr(upload, each.name)).__name__ != each.type for each in fields(upload)):
                raise TypeError
            return upload
        _warn_once(f"{path} has format {version}, and this version of CPMI Explorer reads {FORMAT_VERSION}.")
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        _warn_once(f"{path} is damaged, so that upload is not listed.")
    return None


@lru_cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


class MemoryLibrary(Library):
    """One browser's. When it or the classroom is full it refuses, so that nothing is lost unasked."""

    terms = f"Only the browser that sent an upload sees it, for {CLASSROOM_HOURS} hours from its last visit."

    def __init__(self, classroom: ClassroomLibraries, browser: str) -> None:
        super().__init__(classroom.lock)
        self._classroom, self._browser = classroom, browser

    def read(self, upload: Upload) -> bytes:
        return self._classroom.files(self._browser)[self.require(upload.kind, upload.name)]

    def remove(self, upload: Upload) -> None:
        with self._lock:
            self._classroom.store(self._browser, self._without(upload))

    def _listed(self) -> list[Upload]:
        return list(self._classroom.files(self._browser))

    def _keep(self, upload: Upload, data: bytes) -> None:
        others = self._without(upload)
        if len(others) >= UPLOADS_A_BROWSER:
            raise CpmiError(f"You have {len(others)} uploads, which is the limit here. Remove one first.")
        self._classroom.store(self._browser, others | {upload: data})

    def _without(self, upload: Upload) -> dict[Upload, bytes]:
        files = self._classroom.files(self._browser)
        return {each: data for each, data in files.items() if each.id != upload.id}


class ClassroomLibraries:
    """The uploads of every browser, within one bound."""

    def __init__(self, max_bytes: int = CLASSROOM_BYTES, clock: Callable[[], float] = time.time) -> None:
        self.lock = threading.RLock()
        self._max_bytes, self._clock = max_bytes, clock
        self._files: dict[str, dict[Upload, bytes]] = {}
        self._last_seen: dict[str, float] = {}

    def of(self, browser: str) -> Library:
        return MemoryLibrary(self, browser)

    def files(self, browser: str) -> dict[Upload, bytes]:
        """Asking counts as a visit, and clears away what has expired."""
        with self.lock:
            now = self._clock()
            for gone in [name for name, at in self._last_seen.items() if now - at > CLASSROOM_HOURS * 3600]:
                del self._files[gone], self._last_seen[gone]
            if browser in self._files:
                self._last_seen[browser] = now
            return self._files.get(browser, {})

    def store(self, browser: str, files: dict[Upload, bytes]) -> None:
        with self.lock:
            after = self._files | {browser: files}
            if sum(upload.size for each in after.values() for upload in each) > self._max_bytes:
                raise CpmiError("This classroom has no room for more uploads. Remove one, or try later.")
            self._files, self._last_seen[browser] = after, self._clock()
