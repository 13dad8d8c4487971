"""Finished tasks, one small JSON file each, so that a study resumes where it stopped."""

import hashlib
import json
from pathlib import Path

from engine.errors import CpmiError, log
from engine.files import write_whole
from engine.paths import cache_folder
from engine.tasks.parser_study.tasks import Figures

VERSION = 1


class TaskCache:
    def __init__(self) -> None:
        self.folder = cache_folder() / "schemes"
        self._writable = True

    def read(self, key: str) -> Figures | None:
        """None if the task has to be run. Only a file from a newer program is refused."""
        path = self._path(key)
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] > VERSION:
                raise CpmiError(
                    f"{path} has format {stored['version']}, and this program reads format {VERSION}. "
                    "Upgrade CPMI Explorer, or set CPMI_CACHE to another folder."
                )
            if stored["checksum"] == _checksum(key, stored["figures"]):
                return stored["figures"]
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            pass
        log.warning(f"The cached result {path} is damaged or unreadable, so it is computed again.")
        return None

    def write(self, key: str, figures: Figures) -> None:
        stored = {"version": VERSION, "figures": figures, "checksum": _checksum(key, figures)}
        try:
            write_whole(self._path(key), json.dumps(stored))
        except CpmiError as error:
            if self._writable:
                log.warning(f"{error} The study goes on, but it cannot resume if it is stopped.")
            self._writable = False

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"


def _checksum(key: str, figures: Figures) -> str:
    return hashlib.sha256(json.dumps([key, figures]).encode()).hexdigest()
