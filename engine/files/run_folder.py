"""The folder that a command fills. A new run replaces the old one whole, and touches nothing else.

A run's `record.json` lists its files. It goes first and comes last, so a folder that has one is complete.
While it is away, a journal lists the files of both runs, so that the next run can clear up after a kill.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from engine.errors import CpmiError
from engine.files import as_bytes, writing
from engine.files.destination import real, require_replaceable, require_writable_folder

RECORD, JOURNAL, DRAFTS = "record.json", ".cpmi-unfinished.json", ".cpmi-drafts"
LOCK = ".cpmi-lock"
JOURNAL_VERSION = 1
Content = bytes | str | Iterator[str]


class RunFolder:
    """Make it before the work, with the `names` that the run will write, so that a refusal costs nothing."""

    def __init__(self, path: Path, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
        self.path, self._inputs = path, list(inputs)
        with writing(path):
            require_writable_folder(real(path))
            if path.is_dir():
                with self._locked():
                    self._require_free([*names, RECORD], self._earlier_files())

    def write(self, files: Iterable[tuple[str, Content]], record: Mapping[str, Any]) -> None:
        """Names and contents, one at a time. The record needs a `format`, and gains the list `files`."""
        names, drafts = list[str](), self.path / DRAFTS

        def draft(name: str, content: Content) -> None:
            (path := drafts / str(len(names))).touch()
            if (self.path / name).is_file():
                shutil.copymode(self.path / name, path)
            with path.open("wb") as file:
                file.writelines(map(as_bytes, [content] if isinstance(content, bytes | str) else content))
            names.append(name)

        with writing(self.path), self._locked():
            try:
                drafts.mkdir(exist_ok=True)
                for each in files:
                    draft(*each)
                draft(RECORD, json.dumps({**record, "files": names}, ensure_ascii=False, indent=2) + "\n")
                self._require_free(names, earlier := self._earlier_files())
                self._swap(names, earlier)
            finally:
                shutil.rmtree(drafts, ignore_errors=True)

    def way_back(self) -> str:
        """From here to the working folder. Unlike a full path, it holds when both are moved or shared."""
        here = real(self.path)
        return os.path.relpath(Path.cwd(), here) if here.anchor == Path.cwd().anchor else str(Path.cwd())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Another run waits. The system lets go of a killed run's lock."""
        from filelock import FileLock

        real(self.path).mkdir(parents=True, exist_ok=True)
        with FileLock(lock := real(self.path) / LOCK):
            try:
                yield
            finally:
                with suppress(OSError):  # while it is held, so that whoever waits on it makes a new one
                    lock.unlink()

    def _swap(self, names: list[str], earlier: set[str]) -> None:
        journal = {"format": JOURNAL_VERSION, "files": sorted({*earlier, *names})}
        (draft := self.path / DRAFTS / JOURNAL).write_bytes(json.dumps(journal).encode())
        draft.replace(self.path / JOURNAL)
        for name in (RECORD, *earlier):
            (self.path / name).unlink(missing_ok=True)
        for place, name in enumerate(names):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / DRAFTS / str(place)).replace(self.path / name)
        (self.path / JOURNAL).unlink()

    def _require_free(self, names: Iterable[str], earlier: set[str]) -> None:
        for name in sorted({*names, *earlier}):
            require_replaceable(path := self.path / name, self._inputs)
            if name not in earlier and os.path.lexists(path):
                raise CpmiError(
                    f"This would overwrite {path}, which is not from an earlier run. "
                    "Move it, or choose another folder."
                )

    def _earlier_files(self) -> set[str]:
        record, journal = (_read(self.path / name) for name in (RECORD, JOURNAL))
        names = _listed(journal)
        if isinstance(record.get("format"), int) and "command" in record:
            names += [RECORD, *_listed(record)]
        return set(names)


def _read(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except (FileNotFoundError, IsADirectoryError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def _listed(record: dict[str, Any]) -> list[str]:
    """Folders are passed around, so a name that leads outside is not believed."""
    names = record.get("files")
    paths = (PurePath(name) for name in names if isinstance(name, str)) if isinstance(names, list) else ()
    return [path.as_posix() for path in paths if path.parts and not path.anchor and ".." not in path.parts]
