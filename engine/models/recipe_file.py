"""A recipe's file, which docs/recipes.md#the-file describes."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.errors import CpmiError
from engine.models.families.recipe import HEAVIEST, recipe_of, recipe_spec
from engine.models.spec import ModelSpec, Recipe, Term
from engine.paths import ASSETS
from engine.treebank.unpack import file_bytes

FORMAT_VERSION = 1
SUFFIX = ".json"
Weight = Annotated[float, Field(ge=-HEAVIEST, le=HEAVIEST)]


class _Record(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, defer_build=True)


class _Entry(_Record):
    name: str
    model: str | None = None
    weight: Weight
    without_models: Weight | None = None


class _File(_Record):
    format: int
    language: str = ""
    ingredients: list[_Entry] = Field(min_length=1, max_length=100)
    tuned_on: str = ""
    fingerprints: str = ""


def read_recipe(name: str, path: Path, resolve: Callable[[str], ModelSpec], title: str = "") -> ModelSpec:
    """`resolve` opens the models that it names."""

    def term(entry: _Entry) -> Term:
        if entry.model and f"{SUFFIX}:" in f"{entry.model}:".lower():
            raise CpmiError(f"{entry.model} is a recipe, and no ingredient.")  # it could name this one
        model = resolve(entry.model) if entry.model else None
        return Term(entry.name, entry.weight, model, None if model else entry.without_models)

    try:
        content = json.loads(file_bytes(path))
        if isinstance(content, dict) and content.get("format") in range(FORMAT_VERSION + 1, 1000):
            raise CpmiError("It is from a newer release; update CPMI Explorer.")
        file = _File.model_validate(content)
        recipe = Recipe(
            tuple(map(term, file.ingredients)), file.tuned_on, frozenset(file.fingerprints.split())
        )
        title = f"{title or path.stem}{' (tuned)' * bool(recipe.seen)}"
        return replace(recipe_spec(name, title, recipe, file.language), weights=path)
    except ValidationError as error:
        place, message = (error.errors()[0][key] for key in ("loc", "msg"))
        where = " ".join(str(part + 1) if isinstance(part, int) else part for part in place)
        raise CpmiError(
            f"{path.name} is no recipe. {f'{where}: {message}' if where else 'It has no keys'}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise CpmiError(f"{path.name} is no recipe, as it is not JSON: {error}.") from error
    except CpmiError as error:
        raise type(error)(f"The recipe {path.name} cannot be used. {error}") from error


def recipe_json(spec: ModelSpec) -> str:
    recipe = recipe_of(spec)
    entries = [
        _Entry(
            name=t.ingredient,
            model=_name(t.model) if t.model else None,
            weight=t.weight,
            without_models=t.without_models,
        )
        for t in recipe.terms
    ]
    fingerprints = " ".join(sorted(recipe.seen))
    file = _File(
        format=FORMAT_VERSION,
        language=spec.language,
        ingredients=entries,
        tuned_on=recipe.tuned_on,
        fingerprints=fingerprints,
    )
    return file.model_dump_json(indent=1, exclude_none=True) + "\n"


def _name(model: ModelSpec) -> str:
    """One that opens the same model from any folder, and after the hub's copy has moved on."""
    if model.is_in_memory:
        raise CpmiError(f"A file cannot name {model.title}, which is only in memory.")
    base, colon, score = model.name.partition(":")
    if model.weights and not model.source and not model.weights.is_relative_to(ASSETS):
        return str(model.weights)
    if model.is_local:
        return model.source + colon + score
    return f"{base}@{model.revision}{colon}{score}" if base == model.source else model.name
