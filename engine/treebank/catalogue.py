"""The Universal Dependencies treebanks that can be asked for by name."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from engine.paths import ASSETS

SPLITS = ("train", "dev", "test")


def parts_of(split: str, parts: Collection[str]) -> list[str]:
    """A file is known by its split or, where UD has cut a large one up, by a part such as train-a."""
    return [split] if split in parts else sorted(part for part in parts if part.startswith(f"{split}-"))


def splits_in(parts: Collection[str]) -> tuple[str, ...]:
    return tuple(split for split in SPLITS if parts_of(split, parts))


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
    files: dict[str, PublishedFile]  # by part
    catalogued: bool = True
    confirmed: bool = True  # otherwise `files` has the usual three, which it may lack

    @property
    def name(self) -> str:
        """It shows the release unless the bare name means it. Version 1, with other guidelines, shows."""
        is_bare = find_entry(self.folder) is self and not self.release.startswith("r1.")
        return self.folder if is_bare else f"{self.folder}@{self.release}"

    @property
    def splits(self) -> tuple[str, ...]:
        return splits_in(self.files)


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
