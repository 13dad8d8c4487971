"""From what a user names (a file, a UD folder, `demo` or a UD name) to a treebank."""

import difflib
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import CpmiError, DownloadError
from engine.paths import ASSETS
from engine.progress import Progress, silent
from engine.treebank import local
from engine.treebank.by_name import known_entries, looked_up, named_entry
from engine.treebank.catalogue import SPLITS, Entry, entries, find_entry, parts_of, splits_in
from engine.treebank.download import advice, download_file, downloaded_path
from engine.treebank.reader import language_in_name, read_treebank
from engine.treebank.sentence import ALL_SPLITS, Origin, Sentence, Treebank, origin_of
from engine.treebank.typed import languages

DEMO = "demo"
DEMO_FILE = ASSETS / "demo" / "demo.conllu"
_FORM_OF_NAMES = "UD's names look like UD_Welsh-CCG or UD_Welsh-CCG@r2.16, from release r2.2 on."


@dataclass(frozen=True)
class Listing:
    name: str
    language: str  # its name, such as "English"; empty where unknown
    licence: str
    on_disk: bool
    code: str = ""
    release: str = ""
    splits: tuple[str, ...] = ()
    absent_splits: tuple[str, ...] = ()  # those that are not on disk


def load_treebank(
    source: str | Path,
    split: str = "test",
    encoding: str | None = None,
    progress: Progress = silent,
    download: bool = True,
) -> Treebank:
    """`split` matters only to a source that has splits. One that the source names, as in NAME:train, wins."""
    source, named = split_named(source) if isinstance(source, str) else (source, "")
    name, found = _resolve(source)
    if named and not _splits(found):
        raise CpmiError(f"{source} has no splits, so leave out :{named}.")
    split = named or split
    if source == DEMO:
        return Treebank(DEMO, read_treebank(DEMO_FILE).sentences, Origin.MODEL_LABELLED, "en")
    if isinstance(found, Entry):
        treebank = _read_splits(_entry_files(found, split, progress, download), None)
        return replace(treebank, name=name, language=found.code, split=split)
    if local.WHOLE in found and found[local.WHOLE].is_dir():
        documents = [read_treebank(path, encoding) for path in local.document_files(found[local.WHOLE])]
        sentences = _joined((each.name.partition(".")[0], each.sentences) for each in documents)
        return Treebank(name, sentences, origin_of(sentences))
    if local.WHOLE in found:
        return replace(read_treebank(found[local.WHOLE], encoding), name=name)
    files = {part: found[part] for part in _wanted(name, split, found)}
    return replace(_read_splits(files, encoding), name=name, split=split)


def split_named(source: str | Path) -> tuple[str, str]:
    """NAME:train as its name and its split. The split is empty if none is named."""
    name, _, split = str(source).rpartition(":")
    is_named = name and split in (*SPLITS, ALL_SPLITS) and not os.path.exists(source)  # noqa: PTH110
    return (name, split) if is_named else (str(source), "")


def with_split(name: str, split: str) -> str:
    """The name of one split. That of the test split is the treebank's own."""
    return name if split in ("", "test") else f"{name}:{split}"


def source_files(source: str | Path) -> list[Path]:
    """The files on this machine that a name stands for, of every split. Loading it reports a wrong name."""
    try:
        found = _resolve(split_named(source)[0])[1]
    except CpmiError:
        return []
    if isinstance(found, Entry):
        paths = local.local_files()
        copies = [path for part in found.files for path in local.copies(found, part, paths)]
        return copies + [path for part in found.files if (path := downloaded_path(found, part)).is_file()]
    return [file for path in found.values() for file in (local.document_files(path) or [path])]


def available_splits(source: str | Path) -> tuple[str, ...]:
    found = _resolve(source)[1]
    if isinstance(found, Entry) and not found.confirmed:  # files that were put here by hand need no network
        here = tuple(split for split in found.splits if _published_copy(found, split))
        return here if here and not found.licence else _looked_up(found).splits
    return _splits(found)


def find_online(name: str) -> str:
    """Put a UD treebank among those listed, without downloading it. Return the name that it is listed by."""
    if not (entry := find_entry(name) or named_entry(name)):
        raise CpmiError(f"{name!r} is not a UD treebank's name. {_FORM_OF_NAMES}")
    return _looked_up(entry).name


def get_treebank(name: str, progress: Progress = silent) -> list[Path]:
    """The files of a named treebank, downloading those that are not here exactly as published."""
    found = find_entry(name) or _resolve(name)[1]
    files = _entry_files(_looked_up(found), ALL_SPLITS, progress) if isinstance(found, Entry) else found
    return list(files.values())


def list_treebanks() -> list[Listing]:
    """The demo, the catalogue, other UD treebanks that were asked for, then the rest of CPMI_TREEBANKS."""
    paths = local.local_files()
    listings = [Listing(DEMO, "English", "MIT", True, "en")]
    others = local.other_treebanks(paths)
    for entry in (*entries(), *(entry for entry in known_entries() if entry.name not in others)):
        absent = splits_in([part for part in entry.files if not _is_here(entry, part, paths)])
        here = entry.splits[-1] not in absent  # the test file, which nearly every treebank has
        facts = (entry.language, entry.licence, here, entry.code, entry.release)
        listings.append(Listing(entry.name, *facts, entry.splits, absent))
    for name, files in others.items():
        path = next(iter(files.values()))
        code, release = language_in_name(path.name), local.release_of(path) or ""
        listings.append(Listing(name, languages().get(code, code), "", True, code, release, _splits(files)))
    return listings


def parallel_id(sentence: Sentence) -> str:
    """The id that a PUD sentence shares with its translations. Polish keeps it in a comment of its own."""
    return (sentence.comment("orig_file_sentence") or "").partition("#")[0] or sentence.sent_id


def _resolve(source: str | Path) -> tuple[str, Entry | local.Files]:
    """A path that exists wins over a name."""
    if source == DEMO:
        return DEMO, {local.WHOLE: DEMO_FILE}
    if not str(source).strip():
        raise CpmiError("No treebank was named. Give a file, a UD folder, demo or a catalogue name.")
    try:
        path = Path(source).expanduser() if str(source).startswith("~/") else Path(source)
        if path.is_dir():
            return _readable(path.resolve().name), local.folder_files(path)
        if path.exists():
            return _readable(path.name), {local.WHOLE: path}
    except OSError as error:
        raise CpmiError(f"Cannot read {str(source)[:200]!r}: {error.strerror}.") from error
    name = str(source)
    if entry := find_entry(name):
        return entry.name, entry
    others = local.other_treebanks(local.local_files())
    if name in others:
        return name, others[name]
    if entry := named_entry(name):
        return entry.name, entry
    raise CpmiError(f"There is no file or treebank named {name!r}. {_suggestion(name)}")


def _looked_up(entry: Entry, split: str = "test") -> Entry:
    try:
        return looked_up(entry, split)
    except CpmiError as error:
        raise type(error)(f"{error}{_hint(entry)}") from error


def _hint(entry: Entry) -> str:
    """Another release may be at hand, and a name that the server has not confirmed may be a slip."""
    here = [row.name for row in list_treebanks() if row.on_disk and row.name != entry.name]
    if releases := [name for name in here if name.partition("@")[0] == entry.folder]:
        return f" Here under another name, as it is not the file of {entry.release}: {', '.join(releases)}."
    others = [each.name for each in entries() if each.folder != entry.folder]
    close = [] if entry.licence else difflib.get_close_matches(entry.folder, others, n=1, cutoff=0.9)
    return f" Did you mean {close[0]}?" if close else ""


def _entry_files(entry: Entry, split: str, progress: Progress, download: bool = True) -> local.Files:
    """Only the published files of its release will do."""
    files: local.Files = {}
    for part in _wanted(entry.name, split, entry.files):
        if path := _published_copy(entry, part):
            files[part] = path
        elif not download:
            raise CpmiError(f"{entry.name} is not on this machine. {advice(entry, part)}{_hint(entry)}")
        elif not entry.confirmed:
            return _entry_files(_looked_up(entry, part), split, progress)
        else:
            try:
                files[part] = download_file(entry, part, progress)
            except DownloadError as error:
                raise DownloadError(f"{error}{_hint(entry)}") from error
    return files


def _wanted(name: str, split: str, parts: Collection[str]) -> list[str]:
    splits = splits_in(parts)
    if split not in (*splits, ALL_SPLITS):
        raise CpmiError(f"{name} has no {split} file, only {' and '.join(splits)}.")
    return [part for each in splits if split in (each, ALL_SPLITS) for part in parts_of(each, parts)]


def _read_splits(files: local.Files, encoding: str | None) -> Treebank:
    """Files that number their sentences afresh get their part before each id."""
    parts = {part: read_treebank(path, encoding) for part, path in files.items()}
    sentences = tuple(sentence for each in parts.values() for sentence in each.sentences)
    if len(parts) > 1 and len({sentence.sent_id for sentence in sentences}) < len(sentences):
        sentences = _joined((part, each.sentences) for part, each in parts.items())
    return replace(next(iter(parts.values())), sentences=sentences, origin=origin_of(sentences))


def _joined(files: Iterable[tuple[str, Sequence[Sentence]]]) -> tuple[Sentence, ...]:
    return tuple(replace(each, sent_id=f"{name}-{each.sent_id}") for name, file in files for each in file)


def _is_here(entry: Entry, part: str, paths: list[Path]) -> bool:
    copies = local.copies(entry, part, paths)
    is_copied = any(local.seems_to_stand_for(path, entry, part) for path in copies)
    return is_copied or downloaded_path(entry, part).is_file()


def _readable(file_name: str) -> str:
    """Bytes that the locale could not decode become `?`, since no table can hold them."""
    return file_name.encode(errors="replace").decode()


def _suggestion(name: str) -> str:
    known = {listing.name.lower(): listing.name for listing in list_treebanks()}
    close = [each for each in known if name.lower() in each][:3]
    if close := close or difflib.get_close_matches(name.lower(), known, n=3, cutoff=0.7):
        form = f" {_FORM_OF_NAMES}" if "@" in name else ""
        return f"Did you mean {' or '.join(known[each] for each in close)}?{form}"
    if name.upper().startswith("UD_"):
        return _FORM_OF_NAMES
    if (folder := local.search_folder()) and not folder.is_dir():
        return f"CPMI_TREEBANKS names {folder}, which is not a folder."
    return "`cpmi treebanks` lists the names."


def _splits(found: Entry | local.Files) -> tuple[str, ...]:
    return found.splits if isinstance(found, Entry) else splits_in(found)


def _published_copy(entry: Entry, part: str) -> Path | None:
    paths = [*local.copies(entry, part, local.local_files()), downloaded_path(entry, part)]
    return next((path for path in paths if path.is_file() and local.stands_for(path, entry, part)), None)
