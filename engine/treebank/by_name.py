"""UD treebanks outside the catalogue. Their names give their files' names, and the server tells the rest."""

import json
import re
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import CpmiError, DownloadError
from engine.files import write_whole
from engine.paths import ASSETS, cache_folder
from engine.treebank.catalogue import SPLITS, Entry, PublishedFile
from engine.treebank.download import advice, downloaded_path, fetch, folder_list

DEFAULT_RELEASE = "r2.16"  # fixed, so that a bare name gives the same figures next year
LATER_RELEASE = "r2.18"  # for the languages that came after it
OLDEST_RELEASE = (2, 2)  # before it, UD named its files in another way
ABOUT_FORMAT = 2
_NAME = re.compile(r"UD_([a-z_]+)-([a-z0-9_]+)(?:@[rv]?(\d{1,3})\.(\d{1,3}))?", re.IGNORECASE | re.ASCII)
_TRAINING_PART = re.compile(r"\w+-ud-(train(?:-\w+)+)\.conllu", re.ASCII)
_LICENCE = re.compile(r"^License: *(.{1,80}?)\s*$", re.MULTILINE)


def named_entry(name: str) -> Entry | None:
    """With no network. Until `looked_up` has seen it, it has no licence and may have any split."""
    if not (parts := _NAME.fullmatch(name)):
        return None
    codes = _facts()["codes"] | _facts()["later_codes"]
    language = next((each for each in codes if each.lower() == parts[1].lower()), None)
    if not language or (parts[3] and (int(parts[3]), int(parts[4])) < OLDEST_RELEASE):
        return None
    default = LATER_RELEASE if language in _facts()["later_codes"] else DEFAULT_RELEASE
    folder, release = f"UD_{language}-{parts[2]}", f"r{parts[3]}.{parts[4]}" if parts[3] else default
    names = {split: f"{codes[language]}_{parts[2].lower()}-ud-{split}.conllu" for split in SPLITS}
    files = {
        split: PublishedFile(file, None, _facts()["checksums"].get(f"{release}/{folder}/{file}", ""))
        for split, file in names.items()
    }
    entry = Entry(folder, release, language.replace("_", " "), codes[language], "", files, False, False)
    try:
        return _with_about(entry, json.loads(_about_path(entry).read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):  # it is asked for again
        return entry


def looked_up(entry: Entry, split: str = "test") -> Entry:
    """With its licence and files, which are asked for once. `split` is the one to advise on when offline."""
    if entry.confirmed:
        return entry
    try:
        splits = [each for each, file in entry.files.items() if fetch(entry, file.name, most=0) is not None]
        if not splits:
            newer = f" (a newer one needs its release, as in @{LATER_RELEASE})" * (
                entry.release == DEFAULT_RELEASE
            )
            raise CpmiError(f"Universal Dependencies {entry.release} has no treebank {entry.folder}{newer}.")
        readme = fetch(entry, "README.md") or fetch(entry, "README.txt") or b""
        listed = folder_list(entry) if _may_have_parts(splits) else []
    except DownloadError as error:
        raise DownloadError(f"{error} {advice(entry, split)}") from error
    stated = _LICENCE.findall(readme.decode(errors="replace"))
    licence = stated[-1] if stated else "not stated; see its LICENSE.txt"
    parts = {match[1]: asdict(file) for file in listed if (match := _TRAINING_PART.fullmatch(file.name))}
    about = {"format": ABOUT_FORMAT, "licence": licence, "splits": splits, "parts": parts}
    write_whole(_about_path(entry), json.dumps(about))
    return _with_about(entry, about)


def known_entries() -> list[Entry]:
    """Those that have been looked up on this machine."""
    folders = sorted(path.parent for path in (cache_folder() / "treebanks").glob("*/*/about.json"))
    return [entry for folder in folders if (entry := named_entry(f"{folder.name}@{folder.parent.name}"))]


def _may_have_parts(splits: list[str]) -> bool:
    """UD gives a dev file only to a treebank that is large enough for training."""
    return "dev" in splits and "train" not in splits


def _with_about(entry: Entry, about: dict[str, Any]) -> Entry:
    if about["format"] not in (1, ABOUT_FORMAT):
        return entry
    entry = replace(entry, licence=str(about["licence"]))
    if about["format"] == 1 and _may_have_parts(about["splits"]):  # it was written without a look for parts
        return entry
    parts = {part: PublishedFile(**file) for part, file in about.get("parts", {}).items()}
    files = parts | {split: entry.files[split] for split in about["splits"]}
    return replace(entry, files=files, confirmed=True)


def _about_path(entry: Entry) -> Path:
    return downloaded_path(entry, next(iter(entry.files))).with_name("about.json")


@cache
def _facts() -> dict[str, dict[str, str]]:
    """UD's code for each language, and the checksums that we hold of files outside the catalogue."""
    return json.loads((ASSETS / "ud.json").read_bytes())
