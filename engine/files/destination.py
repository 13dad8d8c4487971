"""The file that a command writes. Make its `Destination` before the work, so that a refusal costs nothing."""

import gzip
import lzma
import os
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from engine.errors import CpmiError
from engine.files import as_bytes, is_stream, write_whole, writing
from engine.paths import cache_folder, library_folder

PACKERS: dict[str, Callable[[bytes], bytes]] = {".gz": partial(gzip.compress, mtime=0), ".xz": lzma.compress}
_CACHE_FILES = ("scores.sqlite", "scores.sqlite-journal")
_CACHE_FOLDERS = ("schemes", "treebanks", "word2vec")


class Destination:
    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path = path
        with writing(path):
            if is_stream(path):
                return
            require_replaceable(path, list(inputs))
            require_writable_folder(real(path).parent)

    def write(self, content: bytes | str) -> None:
        pack = PACKERS.get(self.path.suffix.lower())
        write_whole(self.path, pack(as_bytes(content)) if pack else content)


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it leaves a circle of links for `stat` to report


def require_replaceable(path: Path, inputs: list[Path]) -> None:
    """Raises OSError where the system cannot tell."""
    target, cache = real(path), real(cache_folder())
    try:
        target.stat()
        exists = True
    except FileNotFoundError:
        exists = False
    in_cache = exists and any(target.is_relative_to(real(cache / name)) for name in _CACHE_FOLDERS)
    if in_cache or any(_is_same(target, real(cache / name)) for name in _CACHE_FILES):
        raise CpmiError(f"Writing {path} would overwrite the cache. Choose another place.")
    if not exists:
        return
    if target.is_relative_to(real(library_folder())):
        raise CpmiError(f"Writing {path} would overwrite one of your uploads. Choose another place.")
    if target.is_dir():
        raise CpmiError(f"Cannot write {path}: it is a folder. Name a file.")
    if any(_is_same(target, source) for source in inputs):
        raise CpmiError(f"This would overwrite {path}, which the command reads. Choose another place.")
    if not os.access(target, os.W_OK):
        raise CpmiError(f"Cannot write {path}: it is read-only.")


def require_writable_folder(folder: Path) -> None:
    """Tries it, or the nearest one that exists, and leaves nothing behind. Raises OSError."""
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    tempfile.TemporaryFile(dir=nearest).close()


def _is_same(target: Path, other: Path) -> bool:
    return target == other or (target.exists() and other.exists() and target.samefile(other))
