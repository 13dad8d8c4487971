"""From what a user names (a file, a UD folder, `demo` or a UD name) to a treebank."""

import difflib
import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import CpmiError, log
from engine.paths import ASSETS
from engine.progress import Progress, silent
from engine.treebank import local
from engine.treebank.by_name import known_entries, looked_up, named_entry
from engine.treebank.catalogue import SPLITS, Entry, entries, find_entry
from engine.treebank.download import advice, download_file, downloaded_path
from engine.treebank.reader import language_in_name, read_treebank
from engine.treebank.sentence import ALL_SPLITS, Origin, Sentence, Treebank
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
    if named and not available_splits(source):
        raise CpmiError(f"{source} has no splits, so leave out :{named}.")
    if (split := named or split) == ALL_SPLITS:
        splits = available_splits(source)
        return _whole([load_treebank(source, each, encoding, progress, download) for each in splits])
    if source == DEMO:
        return Treebank(DEMO, read_treebank(DEMO_FILE).sentences, Origin.MODEL_LABELLED, "en")
    name, found = _resolve(source)
    if isinstance(found, Entry):
        _require_split(name, split, found.splits)
        path = _published_copy(found, split) or _other_copy(found, split, any_release="@" not in str(source))
        if not path:
            if not download:
                raise CpmiError(f"{name} is not on this machine. {advice(found, split)}{_hint(found)}")
            found = _looked_up(found, split)
            _require_split(name, split, found.splits)
            path = download_file(found, split, progress)
        return replace(read_treebank(path), name=name, language=found.code, split=split)
    if local.WHOLE in found and found[local.WHOLE].is_dir():
        parts = [read_treebank(path, encoding) for path in local.document_files(found[local.WHOLE])]
        return Treebank(name, _joined(parts))
    if local.WHOLE in found:
        return replace(read_treebank(found[local.WHOLE], encoding), name=name)
    _require_split(name, split, found)
    return replace(read_treebank(found[split], encoding), name=name, split=split)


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
        found = {local.WHOLE: DEMO_FILE} if source == DEMO else _resolve(split_named(source)[0])[1]
    except CpmiError:
        return []
    if isinstance(found, Entry):
        paths = local.local_files()
        copies = [path for split in found.splits for path in local.copies(found, split, paths)]
        return copies + [path for path in paths if path.parent.name == found.folder]
    return [file for path in found.values() for file in (local.document_files(path) or [path])]


def available_splits(source: str | Path) -> tuple[str, ...]:
    found = {} if source == DEMO else _resolve(source)[1]
    if isinstance(found, Entry) and not found.licence:  # files that were put here by hand need no network
        return (
            tuple(split for split in found.splits if _published_copy(found, split))
            or _looked_up(found).splits
        )
    return _splits(found)


def find_online(name: str) -> str:
    """Put a UD treebank among those listed, without downloading it. Return the name that it is listed by."""
    if not (entry := find_entry(name) or named_entry(name)):
        raise CpmiError(f"{name!r} is not a UD treebank's name. {_FORM_OF_NAMES}")
    return _looked_up(entry).name


def get_treebank(name: str, progress: Progress = silent) -> list[Path]:
    """The files of a named treebank, downloading those that are not here exactly as published."""
    if name == DEMO:
        return [DEMO_FILE]
    found = find_entry(name) or _resolve(name)[1]
    if not isinstance(found, Entry):
        return list(found.values())
    found = _looked_up(found)
    return [_published_copy(found, split) or download_file(found, split, progress) for split in found.splits]


def list_treebanks() -> list[Listing]:
    """The demo, the catalogue, other UD treebanks that were asked for, then the rest of CPMI_TREEBANKS."""
    paths = local.local_files()
    listings = [Listing(DEMO, "English", "MIT", True, "en")]
    for entry in (*entries(), *known_entries()):
        absent = tuple(split for split in entry.splits if not _is_here(entry, split, paths))
        here = entry.splits[-1] not in absent  # the test file, which nearly every treebank has
        facts = (entry.language, entry.licence, here, entry.code, entry.release)
        listings.append(Listing(entry.name, *facts, entry.splits, absent))
    for name, files in local.other_treebanks(paths).items():
        path = next(iter(files.values()))
        code, release = language_in_name(path.name), local.release_of(path) or ""
        listings.append(Listing(name, languages().get(code, code), "", True, code, release, _splits(files)))
    return listings


def parallel_id(sentence: Sentence) -> str:
    """The id that a PUD sentence shares with its translations. Polish keeps it in a comment of its own."""
    return (sentence.comment("orig_file_sentence") or "").partition("#")[0] or sentence.sent_id


def _resolve(source: str | Path) -> tuple[str, Entry | local.Files]:
    """A path that exists wins over a name."""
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
    """A name that the server has not confirmed may be a slip for one of the catalogue's."""
    others = [each.name for each in entries() if each.folder != entry.folder]
    close = [] if entry.licence else difflib.get_close_matches(entry.folder, others, n=1, cutoff=0.9)
    return f" Did you mean {close[0]}?" if close else ""


def _joined(documents: list[Treebank]) -> tuple[Sentence, ...]:
    return tuple(
        replace(sentence, sent_id=f"{document.name.partition('.')[0]}-{sentence.sent_id}")
        for document in documents
        for sentence in document.sentences
    )


def _whole(splits: list[Treebank]) -> Treebank:
    """Files that number their sentences afresh get their split before each id."""
    sentences = tuple(sentence for split in splits for sentence in split.sentences)
    if len({sentence.sent_id for sentence in sentences}) < len(sentences):
        sentences = _joined([replace(each, name=each.split) for each in splits])
    return replace(splits[0], sentences=sentences, split=ALL_SPLITS)


def _is_here(entry: Entry, split: str, paths: list[Path]) -> bool:
    is_copied = entry.catalogued and bool(local.copies(entry, split, paths))
    return is_copied or downloaded_path(entry, split).is_file()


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
    return found.splits if isinstance(found, Entry) else tuple(split for split in found if split)


def _require_split(name: str, split: str, splits: Collection[str]) -> None:
    if split not in splits:
        raise CpmiError(f"{name} has no {split} file, only {' and '.join(splits)}.")


def _published_copy(entry: Entry, split: str) -> Path | None:
    copies = local.copies(entry, split, local.local_files())
    if not entry.files[split].checksum:  # only its folder can tell its release
        copies = [path for path in copies if local.release_of(path) in (None, entry.release)]
    paths = [*copies, downloaded_path(entry, split)]
    return next((path for path in paths if local.is_published(path, entry.files[split])), None)


def _other_copy(entry: Entry, split: str, any_release: bool) -> Path | None:
    """A local file to use before a download, though it is not the published one."""
    paths = local.local_files()
    found = local.copies(entry, split, paths)
    if any_release:  # UD renamed its files in version 2.2, so only the folder tells
        others = local.other_treebanks(paths).values()
        found += [
            files[split] for files in others if split in files and files[split].parent.name == entry.folder
        ]
    for path in found:
        if any_release or local.release_of(path) in (None, entry.release):
            log.warning(
                "Using %s, which is not %s as released in %s, so figures may differ from published ones. "
                "`cpmi treebanks get %s` downloads that release.",
                *(path, entry.folder, entry.release, entry.name),
            )
            return path
    return None
