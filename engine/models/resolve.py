"""From what a user calls a model to its `ModelSpec`, without importing torch."""

import difflib
import hashlib
import re
from dataclasses import replace
from functools import lru_cache
from importlib import metadata
from pathlib import Path

from engine.errors import CpmiError
from engine.models import hub
from engine.models.catalogue import CATALOGUE, DEFAULT_MODEL, SHIPPED_WEIGHTS
from engine.models.spec import BIDIRECTIONAL, TRANSFORMERS, Family, ModelSpec, Score
from engine.models.trained.weights_file import WeightsInfo, read_info
from engine.models.transformer.architecture import describe

SUFFIXES = "pos, pos-ib, dist, prob, attention-N"
_SUFFIX = re.compile(r"(?P<model>.+):(?P<score>[a-z-]+?)(?:-(?P<layer>\d{1,4}))?(?:=(?P<probe>.+))?")
_HUB_ID = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?")
_TRAINED_FAMILIES = {"lstm": Family.LSTM, "word2vec": Family.WORD2VEC, "reference": Family.REFERENCE}


def resolve_model(name: str) -> ModelSpec:
    """A catalogue name, a hub id (`id@revision`), a folder or a weights file, with an optional `:score`."""
    name = name.strip()
    if name.startswith("spacy:"):
        return _spacy_pipeline(name)
    if (parts := _SUFFIX.fullmatch(name)) and not _existing_path(name):
        return _with_score(_plain_model(parts["model"]), name, parts["score"], parts["layer"], parts["probe"])
    return _plain_model(name)


def score_suffixes(spec: ModelSpec) -> list[str]:
    """The suffixes that this model takes as it is, with no probe to train first."""
    suffixes = ["prob"] if spec.family in TRANSFORMERS or spec.left_to_right else []
    if spec.family in BIDIRECTIONAL:
        suffixes += ["dist", *(kind for kind in ("pos", "pos-ib") if _shipped_probe(spec, kind))]
    if spec.family in TRANSFORMERS:
        suffixes += [f"attention-{layer + 1}" for layer in range(spec.layer_count)]
    return suffixes


def encoder_of(info: WeightsInfo) -> ModelSpec:
    """The transformer that a probe or a parser was trained on."""
    encoder = _plain_model(info.encoder)
    if encoder.revision != info.encoder_revision and not encoder.is_local:
        encoder = _plain_model(f"{info.encoder}@{info.encoder_revision}")
    if encoder.revision != info.encoder_revision:
        raise CpmiError(f"The model in {info.encoder} has changed since this {info.kind} was trained on it.")
    return encoder


def _plain_model(name: str) -> ModelSpec:
    if not name:
        raise CpmiError(f"The model name is empty; try {DEFAULT_MODEL}.")
    row = CATALOGUE.get(name)
    if row and row.weights:
        return replace(_trained(name, row.weights), title=row.title, languages=row.languages)
    if row:
        return row if row.revision or not row.source else replace(row, revision=hub.find(row.source)[0])
    if path := _existing_path(name):
        return _folder(name, path) if path.is_dir() else _file(name, path)
    return _hub_model(name)


def _existing_path(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        return path.resolve() if path.exists() else None
    except (OSError, ValueError, RuntimeError):  # too long for a path, a null byte, an unknown `~user`
        return None


def _hub_model(name: str) -> ModelSpec:
    hub_id, _, revision = name.partition("@")
    hub_id = CATALOGUE[hub_id].source if hub_id in CATALOGUE else hub_id
    for row in CATALOGUE.values():
        if row.source and hub_id in (row.source, row.source.partition("/")[2]):
            if revision in ("", row.revision):
                return replace(_plain_model(row.name), name=name)
            hub_id = row.source
    if not _HUB_ID.fullmatch(hub_id) or hub_id.endswith((".safetensors", ".npz")):
        raise CpmiError(
            f"Unknown model {name!r}: not a catalogue name, a Hugging Face id, a folder or a file."
        )
    try:
        commit, config = hub.find(hub_id, revision)
    except CpmiError as error:
        close = difflib.get_close_matches(name, CATALOGUE, n=1, cutoff=0.75)
        raise CpmiError(f"{error} Did you mean {close[0]}?" if close else str(error)) from error
    return describe(name, config, source=hub_id, revision=commit)


def _folder(name: str, folder: Path) -> ModelSpec:
    if not (folder / "config.json").is_file():
        raise CpmiError(f"The folder {name} holds no model: it has no config.json.")
    files = hub.needed_files(sorted(path.name for path in folder.iterdir()))
    digest = hashlib.sha256("".join(file_hash(folder / file) for file in files).encode()).hexdigest()
    spec = describe(name, folder / "config.json", source=str(folder), revision=digest)
    return replace(spec, megabytes=sum((folder / file).stat().st_size for file in files) / 1e6)


def _file(name: str, path: Path) -> ModelSpec:
    if path.suffix == ".npz":
        return ModelSpec(
            name, path.stem, Family.IMPORTED, Score.OWN, weights=path, weights_hash=file_hash(path)
        )
    return _trained(name, path)


def _trained(name: str, path: Path) -> ModelSpec:
    info = read_info(path)
    if info.kind == "probe":
        raise CpmiError(f"{name} is a POS probe; name it with its encoder: {info.encoder}:pos={name}.")
    family = _TRAINED_FAMILIES[info.kind]
    base = encoder_of(info) if info.encoder else ModelSpec(name, name, family)
    return replace(
        base,
        name=name,
        title=path.stem,
        family=family,
        score=Score.CPMI if family is Family.LSTM else Score.OWN,
        weights=path,
        weights_hash=file_hash(path),
        megabytes=base.megabytes + path.stat().st_size / 1e6,
    )


def _spacy_pipeline(name: str) -> ModelSpec:
    pipeline = name.removeprefix("spacy:")
    for entry in metadata.entry_points(group="spacy_models", name=pipeline):
        version = entry.dist.version if entry.dist else ""
        return ModelSpec(
            name, f"spaCy {pipeline}", Family.SPACY, Score.OWN, weights_hash=f"{pipeline} {version}"
        )
    raise CpmiError(f"The spaCy pipeline {pipeline!r} is not installed.")


def _with_score(base: ModelSpec, name: str, suffix: str, layer: str | None, probe: str | None) -> ModelSpec:
    if suffix not in ("prob", "dist", "attention", "pos", "pos-ib") or (layer and suffix != "attention"):
        raise CpmiError(f"Unknown score in {name!r}; the suffixes are {SUFFIXES}.")
    spec = replace(base, name=name, score=Score(suffix))
    if probe and not spec.predicts_tags:
        raise CpmiError(f"In {name!r}, only :pos and :pos-ib take a file.")
    offered = {"prob": TRANSFORMERS | {Family.LSTM}, "attention": TRANSFORMERS}.get(suffix, BIDIRECTIONAL)
    if base.family not in offered:
        raise CpmiError(f"{base.title} ({base.family}) has no {spec.score_name} score.")
    if spec.predicts_tags:
        return _with_probe(spec, base, Path(probe).expanduser() if probe else _shipped_probe(base, suffix))
    if spec.score is not Score.ATTENTION:
        return replace(spec, title=f"{base.title} {spec.score_name}")
    if not 1 <= int(layer or 0) <= base.layer_count:
        raise CpmiError(f"{base.title} has attention-1 to attention-{base.layer_count}; {name!r} is not one.")
    return replace(spec, title=f"{base.title} attention {layer}", layer=int(layer or 0))


def _shipped_probe(spec: ModelSpec, kind: str) -> Path | None:
    names = (
        row.name for row in CATALOGUE.values() if (row.source, row.revision) == (spec.source, spec.revision)
    )
    return next(
        (path for name in names if (path := SHIPPED_WEIGHTS / f"{name}-{kind}.safetensors").exists()), None
    )


def _with_probe(spec: ModelSpec, base: ModelSpec, path: Path | None) -> ModelSpec:
    if path is None:
        raise CpmiError(
            f"No POS probe ships for {base.title}: make one with `cpmi train probe`, "
            f"then use {spec.name}=FILE."
        )
    info = read_info(path)
    if info.kind != "probe":
        raise CpmiError(f"{path} is not a POS probe; its kind is {info.kind}.")
    if info.encoder_revision != base.revision:
        raise CpmiError(
            f"The probe {path.name} was trained on {info.encoder} at {info.encoder_revision[:8]}, "
            f"so it cannot read {base.title} at {base.revision[:8]}."
        )
    bottleneck = info.settings["bottleneck"]
    return replace(
        spec,
        title=f"{base.title} POS ({'bottleneck' if bottleneck else 'simple'})",
        score=Score.POS_IB if bottleneck else Score.POS,
        weights=path,
        weights_hash=file_hash(path),
        tagset=info.settings["tagset"],
    )


def file_hash(path: Path) -> str:
    try:
        status = path.stat()
        return _content_hash(path, status.st_size, status.st_mtime_ns)
    except OSError as error:
        raise CpmiError(f"Cannot read {path}: {error.strerror}.") from error


@lru_cache(maxsize=512)
def _content_hash(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
