"""Writing files whole or not at all, and knowing them by their content."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from engine.errors import CpmiError


def as_bytes(content: bytes | str) -> bytes:
    # The text may quote a file name whose bytes the locale could not decode.
    return content.encode(errors="replace") if isinstance(content, str) else content


def write_whole(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file as it was.

    The file keeps its permissions, and a link to it stays a link.
    """
    data = as_bytes(content)
    with writing(path):
        if is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.parent / f".{uuid.uuid4().hex}.part"
        try:
            with draft.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, draft)  # first, so that private content is never open to others
                file.write(data)
                file.flush()
                os.fsync(file)  # or a power cut could leave the new name on half the content
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def is_stream(path: Path) -> bool:
    """A device or a pipe must not be replaced, and nor must the file behind /dev/stdout."""
    is_descriptor = path.parent in (Path("/dev"), Path("/dev/fd")) and path.is_symlink()
    return is_descriptor or path.is_char_device() or path.is_fifo()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CpmiError(f"Cannot write {path}: {error.strerror}.") from error


def file_hash(path: Path) -> str:
    try:
        status = path.stat()
        return _content_hash(path, status.st_size, status.st_mtime_ns)
    except OSError as error:
        raise CpmiError(f"Cannot read {path}: {error.strerror}.") from error


@lru_cache(maxsize=512)
def _content_hash(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
