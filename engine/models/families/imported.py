"""Matrices from elsewhere, in an npz file, as a model. docs/formats.md describes the file."""

import zipfile
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import CpmiError, first_line
from engine.files import file_hash
from engine.models.protocol import ScoreTable
from engine.models.scores.own import OWN
from engine.models.spec import Family, ModelSpec
from engine.treebank.sentence import Sentence, Treebank
from engine.treebank.summary import repeated_ids

WORDS_SUFFIX = ".words"
MAX_UNPACKED_BYTES = 10**9


def imported_table(spec: ModelSpec, sentence: Sentence) -> ScoreTable | None:
    """The array named by the sentence's id or by its words joined with spaces; None if there is neither."""
    arrays = _arrays(spec.weights, spec.weights_hash)
    name = next((key for key in (sentence.sent_id, " ".join(sentence.words)) if key in arrays), None)
    if name is None:
        return None
    matrix, size = arrays[name], len(sentence)
    where = f"{spec.title}, sentence {sentence.sent_id or name}"
    if matrix.shape != (size, size):
        shape = "×".join(map(str, matrix.shape)) or "one number"
        raise CpmiError(f"{where}: the matrix is {shape}, but the sentence has {size} words.")
    if matrix.dtype.kind not in "fiub":
        raise CpmiError(f"{where}: the matrix holds {matrix.dtype}, not real numbers.")
    words = arrays[name + WORDS_SUFFIX].ravel().tolist() if name + WORDS_SUFFIX in arrays else sentence.words
    if len(words) != size:
        raise CpmiError(f"{where}: the file lists {len(words)} words, but the sentence has {size}.")
    for place, (theirs, ours) in enumerate(zip(words, sentence.words, strict=True), 1):
        if theirs != ours:
            raise CpmiError(f"{where}: word {place} is {theirs!r} in the file but {ours!r} in the treebank.")
    with np.errstate(over="ignore"):
        values = matrix.astype(np.float32)
    for row, column in np.argwhere(np.isposinf(values)).tolist():
        if row != column and not (sentence.punctuation[row] or sentence.punctuation[column]):
            raise CpmiError(
                f"{where}: the score of word {row + 1} with word {column + 1} is {matrix[row, column]:g}. "
                "Scores must be finite and below 3e38; write NaN for no score."
            )
    # In a table NaN means "not computed yet". Here it means "no score", which decoders rank last as −inf.
    return ScoreTable(np.where(np.isfinite(values), values, np.float32(-np.inf)))


def require_own_ids(spec: ModelSpec, treebank: Treebank, indices: Iterable[int]) -> None:
    ambiguous = set(repeated_ids(treebank)).intersection(_arrays(spec.weights, spec.weights_hash))
    for sentence in (treebank.sentences[index] for index in indices):
        if sentence.sent_id in ambiguous:
            raise CpmiError(
                f"Several sentences of {treebank.name} have the sent_id {sentence.sent_id!r}, so its matrix "
                f"in {spec.title} could be any one's. Give each its own id, or name arrays by their words."
            )


@lru_cache(maxsize=8)
def _arrays(path: Path, content_hash: str) -> dict[str, NDArray]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 1 GB")
        with np.load(path, allow_pickle=False) as archive:
            return {name: np.asarray(archive[name]) for name in archive.files}
    except Exception as error:  # a damaged byte can trip the zip reader, a codec or numpy's header parser
        raise CpmiError(
            f"{path.name} is damaged, or not an npz file of plain arrays: {first_line(error)}"
        ) from error


def _recognise(name: str, path: Path | None) -> ModelSpec | None:
    if path is None or path.suffix != ".npz" or path.is_dir():
        return None
    return ModelSpec(name, path.stem, IMPORTED, OWN, weights=path, weights_hash=file_hash(path))


IMPORTED = Family(
    name="imported",
    title="imported matrices",
    explanation="Scores that another program computed are read from an npz file.",
    score=OWN,
    recognise=_recognise,
    stored=imported_table,
    operations=1e7,
)
