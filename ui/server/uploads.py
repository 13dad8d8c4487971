"""Treebanks, imported matrices and recipes, on their way into a library and out of it."""

import threading
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cachetools import LRUCache

from engine.errors import CpmiError
from engine.models.families.imported import imported_table
from engine.models.recipe_file import SUFFIX
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.schemes.second_gold import with_trees_from
from engine.treebank.reader import read_bytes
from engine.treebank.sentence import Treebank
from engine.treebank.writer import to_conllu
from ui.server.library import DiskLibrary, Library, Upload, named_file
from ui.server.policy import Policy

TREEBANK, MATRICES, RECIPE = "treebank", "matrices", "recipe"
TREEBANKS_KEPT_OPEN = 48

# Pages know a treebank by its identity, so it is read once. Students share theirs, but not the owner's.
_opened: LRUCache[tuple[type, str, str], Treebank] = LRUCache(TREEBANKS_KEPT_OPEN)
_lock = threading.Lock()


def add_treebank(
    library: Library,
    policy: Policy,
    file_name: str,
    data: bytes,
    encoding: str = "",
    same_words_as: Treebank | None = None,
) -> Upload:
    """A file that is refused is not kept. A second gold file has the `same_words_as` the first."""
    policy.check_upload(len(data))
    treebank = read_bytes(data, file_name, encoding or None, policy.max_unpacked_bytes)
    if same_words_as:
        with_trees_from(same_words_as, treebank)
    upload = library.add(TREEBANK, file_name, data, encoding, treebank.language)
    _keep_open(library, upload, treebank)
    return upload


def add_parsed_text(library: Library, treebank: Treebank) -> Upload:
    data = to_conllu(treebank.sentences).encode()
    return library.add(TREEBANK, treebank.name, data, language=treebank.language)


def uploaded_treebank(library: Library, name: str) -> Treebank:
    upload = library.require(TREEBANK, name)
    with _lock:
        treebank = _opened.get((type(library), upload.id, upload.title))
    if treebank is None:
        treebank = read_bytes(library.read(upload), upload.file_name, upload.encoding or None)
    return _keep_open(library, upload, treebank)


def add_model(library: Library, policy: Policy, file_name: str, data: bytes, treebank: Treebank) -> Upload:
    """A recipe, or else matrices, which have to fit a sentence of `treebank`."""
    policy.check_upload(len(data))
    kind = model_kind(file_name)
    file_name = file_name if kind == RECIPE else f"{Path(file_name).stem}.npz"
    with TemporaryDirectory(prefix="cpmi-") as folder:
        trial = DiskLibrary(Path(folder))
        spec = uploaded_model(trial, trial.add(kind, file_name, data).name)
        if kind == MATRICES and not [each for each in treebank.sentences if imported_table(spec, each)]:
            raise CpmiError(f"{file_name} has no array named after a sentence of {treebank.name}.")
    return library.add(kind, file_name, data)


def model_kind(name: str) -> str:
    """From a file's name, or from its name in a link."""
    return RECIPE if (named_file(name) or name).lower().endswith(SUFFIX) else MATRICES


def uploaded_model(library: Library, name: str) -> ModelSpec:
    upload = library.require(model_kind(name), name)
    spec = resolve_model(str(library.checked_path(upload)))
    tuned = spec.title.removeprefix(spec.weights_file.stem)
    if upload.number > 1:  # models go by their names in a comparison
        return replace(spec, name=upload.title, title=upload.title + tuned)
    return replace(spec, name=upload.file_name, title=Path(upload.file_name).stem + tuned)


def upload_of(library: Library, spec: ModelSpec) -> Upload | None:
    """The upload that a model was opened from, if it was."""
    uploads = (
        library.uploads(RECIPE if spec.recipe else MATRICES) if spec.weights and not spec.runs_model else []
    )
    return next((each for each in uploads if library.path(each).resolve() == spec.weights), None)


def _keep_open(library: Library, upload: Upload, treebank: Treebank) -> Treebank:
    key = type(library), upload.id, upload.title
    with _lock:
        return _opened.setdefault(key, replace(treebank, name=upload.title, language=upload.language))
