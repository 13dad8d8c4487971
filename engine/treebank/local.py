"""Treebanks on this machine: UD folders, and whatever lies under CPMI_TREEBANKS."""

import codecs
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from engine.errors import CpmiError
from engine.treebank.by_name import named_entry
from engine.treebank.catalogue import SPLITS, Entry, PublishedFile, entries, find_entry, parts_of
from engine.treebank.unpack import file_bytes, unpack

# A treebank's files by part. A lone file has no splits, and stands under WHOLE.
Files = dict[str, Path]
WHOLE = ""

_EXTENSION = re.compile(r"\.conll(u|x|up)?(\.gz|\.xz)?$", re.IGNORECASE)
_SPLIT = re.compile(r"(?:^|[-_.])(train|dev|test|(?<=ud-)train(?:-\w+)+)$")
_RELEASE = re.compile(r"(?:r|v|ud-treebanks-v)(\d+\.\d+)")


def search_folder() -> Path | None:
    chosen = os.environ.get("CPMI_TREEBANKS")
    return Path(os.path.expanduser(chosen)).absolute() if chosen else None  # noqa: PTH111 (never raises)


def local_files() -> list[Path]:
    """Every treebank file under CPMI_TREEBANKS, in a fixed order."""
    root = search_folder()
    found: list[Path] = []
    seen = set()
    for folder, subfolders, names in os.walk(root, followlinks=True) if root else ():
        real = os.path.realpath(folder)
        if real in seen:  # links may lead in a circle
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        found += (Path(folder, name) for name in sorted(names) if _is_treebank(name))
    return found


def folder_files(folder: Path) -> Files:
    """The files of a UD folder, or the only treebank file in any other."""
    paths = sorted(path for path in folder.iterdir() if _is_treebank(path.name))
    if files := _by_split(paths):
        return files
    if len({_stem(path) for path in paths}) == 1:
        return {WHOLE: paths[0]}
    if not paths and document_files(folder):
        return {WHOLE: folder}
    if not paths:
        raise CpmiError(f"{folder} holds no .conllu or .conll file. Give one treebank's folder, or a file.")
    raise CpmiError(f"{folder} holds several treebank files. Give one of them, such as {paths[0]}.")


def document_files(folder: Path) -> list[Path]:
    """NLTK's Penn sample is one treebank, kept as a .dp file for each article."""
    return sorted(folder.glob("[!.]*.dp"))


def copies(entry: Entry, part: str, paths: list[Path]) -> list[Path]:
    """The files that may be `entry`'s, or another release of it; those in its release's folder first."""
    name = _stem(Path(entry.files[part].name))
    same_name = [path for path in paths if path.name.startswith(name) and _stem(path) == name]
    return sorted(same_name, key=lambda path: release_of(path) != entry.release)


def stands_for(path: Path, entry: Entry, part: str) -> bool:
    """Whether one of the `copies` is of the entry's release. Without a checksum, only its folder can tell."""
    file = entry.files[part]
    return is_published(path, file) if file.checksum else release_of(path) == entry.release


def seems_to_stand_for(path: Path, entry: Entry, part: str) -> bool:
    """For listings, which cannot wait for every archive to be unpacked. Loading makes sure."""
    is_packed = path.suffix.lower() in (".gz", ".xz")
    return (is_packed and release_of(path) == entry.release) or stands_for(path, entry, part)


def is_published(path: Path, file: PublishedFile) -> bool:
    try:
        status = path.stat()
        return _matches(path, file, status.st_mtime_ns, status.st_size)
    except (OSError, CpmiError):
        return False


def release_of(path: Path) -> str | None:
    """The release that a folder above `path` names, as r2.7 and ud-treebanks-v2.7 do."""
    matches = (_RELEASE.fullmatch(part) for part in reversed(path.parent.parts))
    return next((f"r{match[1]}" for match in matches if match), None)


def other_treebanks(paths: list[Path]) -> dict[str, Files]:
    """The folders and lone files among `paths` that are not the catalogue's, each under a name of its own."""
    folders = defaultdict(list)
    for path in paths:
        folders[path.parent].append(path)
    others: dict[str, Files] = {}
    for folder, inside in folders.items():
        own = [path for path in inside if not _is_catalogued(path)]
        splits = (_by_split(inside) or _by_split(own)) if any(map(_split, own)) else {}
        found = {folder.name: splits} if splits else {}
        for path in own:
            if not (splits and _split(path)):
                found.setdefault(_stem(path), {WHOLE: path})
        for name, files in found.items():
            # UD's own name for a treebank means one release, so it is never given to a folder.
            bare = () if name == "demo" or named_entry(name) else (name,)
            names = (*bare, f"{name}@{release_of(own[0]) or 'local'}", f"{name}@local", f"{name}@{folder}")
            free = (each for each in names if each not in others and not find_entry(each))
            others[next(free, names[-1])] = files
    return others


def _is_catalogued(path: Path) -> bool:
    name = f"{_stem(path)}.conllu"
    return any(
        file.name == name
        and release_of(path) in (None, entry.release)
        and seems_to_stand_for(path, entry, part)
        for entry in entries()
        for part, file in entry.files.items()
    )


def _is_treebank(name: str) -> bool:
    return not name.startswith(".") and bool(_EXTENSION.search(name))


def _stem(path: Path) -> str:
    return _EXTENSION.sub("", path.name)


def _split(path: Path) -> str:
    match = _SPLIT.search(_stem(path))
    return match[1] if match else ""


def _by_split(paths: Iterable[Path]) -> Files:
    """Empty unless the files that name a split are all of one treebank."""
    named = [path for path in paths if _split(path)]
    if len({_SPLIT.sub("", _stem(path)) for path in named}) != 1:
        return {}
    files = {_split(path): path for path in reversed(named)}
    return {part: files[part] for split in SPLITS for part in parts_of(split, files)}


@lru_cache(maxsize=256)
def _matches(path: Path, file: PublishedFile, changed_at: int, size: int) -> bool:
    """The time and the size are here for the cache's key. Git on Windows changes a file's line ends."""
    content = unpack(file_bytes(path), path.name)
    return file.matches(content) or file.matches(
        content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    )
