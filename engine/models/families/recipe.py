"""Recipes as models, with the variants that a suffix names."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import CpmiError
from engine.models.spec import Family, ModelSpec, Recipe, Score, Term
from engine.trees.ingredients import INGREDIENTS

WITHOUT_MODELS = "without-models"
_VARIANT = re.compile(rf":(?:{WITHOUT_MODELS}|weights=[^:]*)$")
HEAVIEST = 1e4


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
        changed = recipe.weighted([float(each) for each in weights])
        if not all(abs(each) <= HEAVIEST for each in changed.weights):
            raise ValueError(weights)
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
