"""What there is to know about a model before choosing it."""

from typing import NamedTuple

from engine.models import hub
from engine.models.catalogue import CATALOGUE
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.scoring.cost import Stopwatch, duration


class ModelFacts(NamedTuple):
    name: str
    title: str
    family: str
    size: str
    languages: str
    state: str
    speed: str  # for a sentence of 20 words


def facts_of(spec: ModelSpec, stopwatch: Stopwatch) -> ModelFacts:
    size = f"{spec.megabytes:,.0f} MB" if spec.megabytes else ""
    state = "not downloaded" if hub.needs_download(spec) else "downloaded" if spec.source else "built in"
    speed = duration(stopwatch.seconds_a_sentence(spec))
    return ModelFacts(spec.name, spec.title, spec.family, size, spec.languages, state, speed)


def catalogue_facts(stopwatch: Stopwatch) -> list[ModelFacts]:
    """Makes no call outside."""
    specs = (
        resolve_model(row.name) if row.weights and row.weights.exists() else row for row in CATALOGUE.values()
    )
    return [facts_of(spec, stopwatch) for spec in specs]
