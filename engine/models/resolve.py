"""From what a user calls a model to its `ModelSpec`, without importing torch."""

import difflib
import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from engine.errors import CpmiError
from engine.files import file_hash
from engine.models import hub, recipe_file
from engine.models.architecture import describe
from engine.models.catalogue import CATALOGUE
from engine.models.defaults import DEFAULT_MODEL
from engine.models.families import FAMILIES, recipe
from engine.models.scores import SCORES, SUFFIXES
from engine.models.spec import ModelSpec, Score
from engine.models.trained.weights_file import WeightsInfo, read_info

_SUFFIX = re.compile(r"(?P<model>.+):(?P<score>[a-z-]+?)(?:-(?P<layer>\d{1,4}|all))?(?:=(?P<file>.+))?")
_HUB_ID = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?")


def resolve_model(name: str) -> ModelSpec:
    """A catalogue name, a hub id (`id@revision`), a folder or a weights file, with an optional `:score`."""
    name = name.strip()
    path = None if name in CATALOGUE else _existing_path(name)
    for family in FAMILIES.values():
        if family.recognise and (spec := family.recognise(name, path)):
            return spec
    plain, suffix = recipe.split_variant(name)
    if suffix and not path:
        return recipe.varied(resolve_model(plain), suffix)
    if (parts := _SUFFIX.fullmatch(name)) and not path:
        base = resolve_model(parts["model"])
        return _with_score(base, name, *parts.group("score", "layer", "file"))
    return _plain_model(name)


def with_layers(names: Iterable[str]) -> list[str]:
    """The names, with one for each layer in the place of `MODEL:SCORE-all`."""
    return [each for name in names for each in _layers_of(name)]


def score_suffixes(spec: ModelSpec, every_layer: bool = True) -> list[str]:
    """The suffixes that this model takes as it is, with no file to make first.

    Without `every_layer`, a list of models is offered one late layer, and all of them at once.
    """

    def written(score: Score) -> list[str]:
        plain = [score.name] if score.layer_optional or not score.per_layer else []
        few = ["all"] if score.layer_optional else [spec.layer_count * 5 // 6, "all"]
        layers = range(1, spec.layer_count + 1) if every_layer else few
        return plain + [f"{score.name}-{layer}" for layer in layers if score.per_layer]

    return [
        suffix
        for score in SCORES.values()
        if score != spec.score
        and score.suits(spec.family)
        and (not score.shipped_file or score.shipped_file(spec))
        for suffix in written(score)
    ]


def title_of(name: str) -> str:
    """What readers call a model, without resolving it. A name from outside the catalogue stays as it is."""
    base, _, suffix = name.partition(":")
    if base not in CATALOGUE:
        return name
    row = CATALOGUE[base]
    if row.family is recipe.RECIPE:
        return f"{row.title} {suffix.replace('-', ' ').partition('=')[0]}".strip()
    if suffix in SCORES:
        return _scored_by(row, SCORES[suffix]).title
    return f"{row.bare_title} {suffix}" if suffix else row.title


def encoder_of(info: WeightsInfo) -> ModelSpec:
    """The transformer that a probe or a parser was trained on."""
    encoder = _plain_model(info.encoder)
    if encoder.revision != info.encoder_revision and not encoder.is_local:
        encoder = _plain_model(f"{info.encoder}@{info.encoder_revision}")
    if encoder.revision != info.encoder_revision:
        raise CpmiError(f"The model in {info.encoder} has changed since this {info.kind} was trained on it.")
    return encoder


def _layers_of(name: str) -> list[str]:
    parts = _SUFFIX.fullmatch(name.strip())
    if not parts or parts["layer"] != "all" or parts["file"] or _existing_path(name):
        return [name]
    first = _with_score(resolve_model(parts["model"]), name, parts["score"], "1", None)
    return [f"{parts['model']}:{parts['score']}-{layer}" for layer in range(1, first.layer_count + 1)]


def _plain_model(name: str) -> ModelSpec:
    if not name:
        raise CpmiError(f"The model name is empty; try {DEFAULT_MODEL}.")
    row = CATALOGUE.get(name)
    if row and row.family is recipe.RECIPE:
        return recipe_file.read_recipe(name, row.weights_file, resolve_model, row.title)
    if row and row.weights:
        return replace(
            _trained(name, row.weights),
            title=row.title,
            language=row.language,
            language_count=row.language_count,
        )
    if row:
        is_open = row.source and not row.revision
        return replace(row, revision=hub.find(row.source, exists=True)[0]) if is_open else row
    if (path := _existing_path(name)) and path.suffix.lower() == recipe_file.SUFFIX and not path.is_dir():
        return recipe_file.read_recipe(name, path, resolve_model)
    if path:
        return _folder(name, path) if path.is_dir() else _trained(name, path)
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
            commit, config = hub.find(row.source, revision, exists=True)
            spec = describe(name, config, source=row.source, revision=commit)
            return replace(spec, language=row.language, language_count=row.language_count)
    if not _HUB_ID.fullmatch(hub_id) or hub_id.endswith((".safetensors", ".npz", recipe_file.SUFFIX)):
        raise CpmiError(
            f"Unknown model {name!r}: not a catalogue name, a Hugging Face id, a folder or a file."
        )
    try:
        commit, config = hub.find(hub_id, revision)
    except CpmiError as error:
        close = difflib.get_close_matches(name, CATALOGUE, n=1, cutoff=0.75)
        raise type(error)(f"{error} Did you mean {close[0]}?" if close else str(error)) from error
    return describe(name, config, source=hub_id, revision=commit)


def _folder(name: str, folder: Path) -> ModelSpec:
    if not (folder / "config.json").is_file():
        raise CpmiError(f"The folder {name} holds no model: it has no config.json.")
    files = hub.needed_files(sorted(path.name for path in folder.iterdir()))
    digest = hashlib.sha256("".join(file_hash(folder / file) for file in files).encode()).hexdigest()
    spec = describe(name, folder / "config.json", source=str(folder), revision=digest)
    return replace(spec, megabytes=sum((folder / file).stat().st_size for file in files) / 1e6)


def _trained(name: str, path: Path) -> ModelSpec:
    info = read_info(path)
    if info.kind == "probe":
        raise CpmiError(f"{name} is a POS probe; name it with its encoder: {info.encoder}:pos={name}.")
    family = FAMILIES[info.kind]
    encoder = encoder_of(info) if info.encoder else None
    base = encoder or ModelSpec(name, name, family, family.score)
    return replace(
        base,
        name=name,
        family=family,
        score=family.score,
        weights=path,
        weights_hash=file_hash(path),
        encoder=encoder,
        megabytes=base.megabytes + path.stat().st_size / 1e6,
    ).called(path.stem)


def _scored_by(base: ModelSpec, score: Score) -> ModelSpec:
    spec = replace(base, score=score)
    is_named = spec.hiding and (spec.hiding != base.hiding or score == base.score)  # by its way of hiding
    return spec.called(base.bare_title if is_named else f"{base.bare_title} {score.title}")


def _with_score(base: ModelSpec, name: str, suffix: str, layer: str | None, file: str | None) -> ModelSpec:
    score = SCORES.get(suffix)
    if score is None or base.score != base.family.score or (layer and not score.per_layer):
        raise CpmiError(f"Unknown score in {name!r}; the suffixes are {SUFFIXES}.")
    if file and not score.with_file:
        raise CpmiError(f"In {name!r}, :{suffix} takes no file.")
    spec = replace(_scored_by(base, score), name=name)
    if not score.suits(base.family):
        raise CpmiError(f"{base.bare_title} ({base.family.title}) has no {spec.score_name} score.")
    if score.with_file:
        shipped = score.shipped_file(base) if score.shipped_file else None
        return score.with_file(spec, base, Path(file).expanduser() if file else shipped)
    if not score.per_layer or (score.layer_optional and not layer):
        return spec
    if layer == "all":
        raise CpmiError(
            f"{name} is a list of models; here name one, {suffix}-1 to {suffix}-{base.layer_count}."
        )
    if not 1 <= int(layer or 0) <= base.layer_count:
        raise CpmiError(
            f"{base.bare_title} has {suffix}-1 to {suffix}-{base.layer_count}; {name!r} is not one."
        )
    return replace(spec, title=f"{base.bare_title} {suffix} {layer}", layer=int(layer or 0))
