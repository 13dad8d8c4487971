"""Writing files whole or not at all, and knowing them by their content."""

import hashlib
import uuid
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from engine.errors import CpmiError


def as_bytes(content: bytes | str) -> bytes:
    # The text may quote a file name whose bytes the locale could not decode.
    return content.encode(errors="replace") if isinstance(content, str) else content


def write_whole(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file as it was."""
    data = as_bytes(content)
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        if path.is_char_device() or path.is_fifo():  # /dev/null and pipes must not be replaced
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise CpmiError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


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
