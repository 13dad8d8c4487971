"""Recipes as models, and their files. docs/recipes.md#the-file describes the format."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.errors import CpmiError
from engine.models.spec import Family, ModelSpec, Recipe, Score, Term
from engine.paths import ASSETS
from engine.treebank.unpack import file_bytes
from engine.trees.ingredients import INGREDIENTS

FORMAT_VERSION = 1
SUFFIX = ".json"
WITHOUT_MODELS = "without-models"
_VARIANT = re.compile(rf":(?:{WITHOUT_MODELS}|weights=[^:]*)$")
HEAVIEST = 1e4
Weight = Annotated[float, Field(ge=-HEAVIEST, le=HEAVIEST)]

AS_HEAD = Score(
    name="recipe",
    title="score",
    explanation="A weighted sum of ingredients.",
    meaning="its score as a dependent of “{other}”",
)
RECIPE = Family(
    name="recipe",
    title="recipe",
    explanation="A recipe adds models' scores to simple cues, with weights tuned on linguists' trees.",
    score=AS_HEAD,
    mixes=True,
    operations=1e7,
)


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)


class _Entry(_Strict):
    name: str
    model: str | None = None
    weight: Weight
    without_models: Weight | None = None


class _File(_Strict):
    format: int
    language: str = ""
    ingredients: list[_Entry] = Field(min_length=1, max_length=100)
    tuned_on: str = ""
    fingerprints: str = ""


def recipe_spec(name: str, title: str, recipe: Recipe, language: str = "") -> ModelSpec:
    for term in recipe.terms:
        _check(term)
    models = [(each.name, each.revision, each.weights_hash) for each in recipe.models]
    digest = hashlib.sha256(json.dumps([recipe.ingredients, recipe.weights, models]).encode()).hexdigest()
    megabytes = sum(each.megabytes for each in recipe.models)
    return ModelSpec(
        name,
        title,
        RECIPE,
        AS_HEAD,
        recipe=recipe,
        weights_hash=digest,
        megabytes=megabytes,
        language=language,
    )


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
            f"{path.name} is no recipe. {f'{where}: {message}' if where else 'It needs { }'}."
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


def recipe_of(spec: ModelSpec) -> Recipe:
    if spec.recipe is None:
        raise CpmiError(f"{spec.title} is no recipe.")
    return spec.recipe


def split_variant(name: str) -> tuple[str, str]:
    """A recipe's name, and the suffix that changes its weights, if there is one."""
    return (name[: found.start()], found[0]) if (found := _VARIANT.search(name)) else (name, "")


def varied(spec: ModelSpec, suffix: str) -> ModelSpec:
    _, equals, weights = suffix.partition("=")
    return reweighted(spec, weights.split(",")) if equals else without_models(spec)


def without_models(spec: ModelSpec) -> ModelSpec:
    if not (recipe := recipe_of(spec).without_models):
        raise CpmiError(f"{spec.title} was not tuned without its models; `cpmi tune` does that.")
    return _variant(spec, WITHOUT_MODELS, "without models", recipe)


def reweighted(spec: ModelSpec, weights: Sequence[float | str]) -> ModelSpec:
    """Its name holds the weights, so that a command or a link gives the same trees."""
    recipe = recipe_of(spec)
    try:
        numbers = _File(format=1, ingredients=[_Entry(name="", weight=float(each)) for each in weights])
        changed = recipe.weighted([entry.weight for entry in numbers.ingredients])
    except ValueError as error:
        count = f"{len(recipe.terms)} weight{'s' * (len(recipe.terms) > 1)}"
        raise CpmiError(f"{spec.title} takes {count} within ±{HEAVIEST:g}, with commas between.") from error
    listed = ",".join(str(weight).removesuffix(".0") for weight in changed.weights)
    return spec if changed == recipe else _variant(spec, f"weights={listed}", "adjusted", changed)


def _variant(spec: ModelSpec, suffix: str, how: str, recipe: Recipe) -> ModelSpec:
    title = f"{spec.title[:-1]}, {how})" if spec.title.endswith(")") else f"{spec.title} ({how})"
    return replace(recipe_spec(f"{spec.name}:{suffix}", title, recipe, spec.language), weights=spec.weights)


def _check(term: Term) -> None:
    if (ingredient := INGREDIENTS.get(term.ingredient)) is None:
        raise CpmiError(f"Unknown ingredient {term.ingredient!r}; use {', '.join(INGREDIENTS)}.")
    if bool(model := term.model) != ingredient.reads_model:
        raise CpmiError(f"The ingredient {term.ingredient} takes {'no' if model else 'a'} model.")
    if model and (model.is_baseline or model.recipe):
        raise CpmiError(f"{model.title} is no model's score, so it cannot be an ingredient.")
    if model and model.annotation:
        raise CpmiError(f"{model.title} reads the gold {model.annotation}, which a recipe must not.")
    if model and ingredient.needs_words and not model.predicts_words:
        raise CpmiError(f"{model.title} gives words no probability, so it has no {term.ingredient}.")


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
