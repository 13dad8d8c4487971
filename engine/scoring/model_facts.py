"""What there is to know about a model before choosing it."""

from typing import NamedTuple

from engine.models import hub
from engine.models.catalogue import CATALOGUE
from engine.models.resolve import resolve_model
from engine.models.spec import EXACT, INT8, ModelSpec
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
    if spec.weights and not spec.weights_hash:  # a catalogue row, whose file tells the rest
        spec = resolve_model(spec.name)
    size = f"{spec.megabytes:,.0f} MB" if spec.megabytes else ""
    state = (
        "not downloaded"
        if hub.needs_download(spec)
        else "downloaded"
        if any(m.source for m in spec.models)
        else "built in"
    )
    speed, faster = (duration(stopwatch.seconds_a_sentence(spec, precision)) for precision in (EXACT, INT8))
    if faster != speed:
        speed += f" ({faster.removeprefix('about ')} in int8)"
    return ModelFacts(spec.name, spec.bare_title, spec.family.title, size, spec.languages, state, speed)


def catalogue_facts(stopwatch: Stopwatch) -> list[ModelFacts]:
    """Makes no call outside."""
    return [facts_of(row, stopwatch) for row in CATALOGUE.values()]
