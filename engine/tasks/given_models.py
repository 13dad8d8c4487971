"""What stands for a model in a call: a name, a function, or a model in memory."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from engine.errors import CpmiError
from engine.models.catalogue import BASELINES
from engine.models.defaults import MULTILINGUAL_MODEL, default_model
from engine.models.families.function import function_spec
from engine.models.resolve import resolve_model, with_layers
from engine.models.spec import ModelSpec
from engine.report.options import shown


class Model:
    """A transformers model in memory, as `model` gives it. Each call reads the weights that it has then."""

    def __init__(self, network: Any, tokenizer: Any, name: str) -> None:
        self._network, self._tokenizer = network, tokenizer
        self.name: str = name

    def __repr__(self) -> str:
        return f"<Model {self.name}: a {type(self._network).__name__} in memory>"


OneModel: TypeAlias = str | os.PathLike[str] | Model | Callable[..., ArrayLike]
Models: TypeAlias = OneModel | Mapping[str, OneModel] | Iterable[OneModel | Mapping[str, OneModel]]


def model(model: Any, tokenizer: Any, name: str | None = None) -> Model:
    """Wrap a transformers language model, which is never changed, so that it can stand for a model's name."""
    from engine.models.in_memory import check

    check(model, tokenizer)
    return Model(model, tokenizer, type(model).__name__ if name is None else _label("name", name))


def specs_of(argument: str, given: object) -> tuple[ModelSpec, ...]:
    specs: dict[str, tuple[object, ModelSpec]] = {}
    for label, each in _labelled(argument, given):
        spec = _spec(argument, each)
        if label:
            spec = spec if label == spec.name else replace(spec, name=label, title=label)
        if spec.name in (*BASELINES, "gold trees", "reference trees") and each not in (spec.name, spec):
            raise CpmiError(f"In {argument}, the name {spec.name!r} is taken. Choose another.")
        first, known = specs.setdefault(spec.name, (each, spec))
        if first is not each and known != spec:
            raise CpmiError(f"In {argument}, two are called {spec.name!r}. Name them in a dictionary.")
    return tuple(spec for _, spec in specs.values())


def chosen_specs(given: tuple[Any, ...] | None, languages: Iterable[str]) -> tuple[ModelSpec, ...]:
    """If `given` is None, the one model that reads all the languages."""
    if given and all(isinstance(each, ModelSpec) for each in given):  # a command or a page has resolved them
        return given
    if given is None:
        given = (default_model(codes.pop()) if len(codes := set(languages)) == 1 else MULTILINGUAL_MODEL,)
    if not (specs := specs_of("models", given)):
        raise CpmiError("Choose at least one model.")
    return specs


def _labelled(argument: str, given: object) -> Iterator[tuple[str, object]]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    for each in given if is_several and not callable(given) else [given]:  # type: ignore[attr-defined]
        if isinstance(each, Mapping):
            yield from ((_label(f"A key of {argument}", key), value) for key, value in each.items())
        elif isinstance(each, str):
            yield from (("", name) for name in with_layers([each]))
        else:
            yield "", each


def _spec(argument: str, given: object) -> ModelSpec:
    if isinstance(given, ModelSpec):
        return given
    if isinstance(given, str | os.PathLike) and "\0" not in os.fsdecode(given):
        return resolve_model(os.fsdecode(given))
    if isinstance(given, Model):
        from engine.models.in_memory import spec_now

        return spec_now(given._network, given._tokenizer, given.name)
    if hasattr(given, "save_pretrained"):
        raise CpmiError(f"{argument} holds a {type(given).__name__}. Wrap it: cpmi.model(model, tokenizer).")
    if callable(given):
        return function_spec(getattr(given, "__name__", type(given).__name__).strip("<>"), given)
    raise CpmiError(f"{argument} must be a name, a function or a cpmi.model(…), not {shown(given)}.")


def _label(argument: str, value: object) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise CpmiError(f"{argument} must be a string that is not empty, not {shown(value)}.")
    return " ".join(value.split())
