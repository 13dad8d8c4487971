"""The Universal Dependencies treebanks that can be asked for by name."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache

from engine.paths import ASSETS

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class PublishedFile:
    name: str
    size: int | None
    checksum: str  # "sha256:…" or "git-blob:…", of the uncompressed file; empty if we hold none

    def matches(self, content: bytes) -> bool:
        if not self.checksum:
            return True
        kind, digest = self.checksum.split(":")
        if kind == "git-blob":
            return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() == digest
        return hashlib.sha256(content).hexdigest() == digest


@dataclass(frozen=True, eq=False)
class Entry:
    folder: str  # UD's name for it, such as UD_English-PUD
    release: str
    language: str
    code: str
    licence: str
    files: dict[str, PublishedFile]  # by split
    catalogued: bool = True

    @property
    def name(self) -> str:
        """It shows the release if that is not the catalogue's, or is of version 1, with other guidelines."""
        is_bare = self.catalogued and not self.release.startswith("r1.")
        return self.folder if is_bare else f"{self.folder}@{self.release}"

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if split in self.files)


@cache
def entries() -> tuple[Entry, ...]:
    rows = json.loads((ASSETS / "treebanks.json").read_text(encoding="utf-8"))
    return tuple(
        Entry(**row | {"files": {split: PublishedFile(**file) for split, file in row["files"].items()}})
        for row in rows
    )


def find_entry(name: str) -> Entry | None:
    """By `UD_Name` or `UD_Name@release`, in any case. A bare name means the release listed first."""
    folder, _, release = name.lower().partition("@")
    fitting = (entry for entry in entries() if entry.folder.lower() == folder)
    return next((entry for entry in fitting if release in ("", entry.release, entry.release[1:])), None)
