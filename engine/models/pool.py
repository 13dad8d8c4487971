"""Loaded models, kept within a memory budget. Nothing here imports torch until a model is asked for."""

import gc
import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from cachetools import Cache, LRUCache

from engine.errors import CpmiError, log
from engine.machine import hand_back_memory
from engine.models.protocol import Scorer
from engine.models.spec import EXACT, INT8, ModelSpec
from engine.models.transformer.int8.processor import has_fast_int8
from engine.progress import Progress, silent

if TYPE_CHECKING:
    from engine.models.transformer.pretrained import Pretrained

DEFAULT_BUDGET_GB = 4.0
# Until it is loaded, a model counts as if its weights had 16 bits on disk.
MEMORY_PER_FILE_BYTE = 2
Loaded = TypeVar("Loaded")


@dataclass
class _Group:
    """A transformer is kept, and dropped, with all scorers built on it."""

    size: float  # in bytes
    loaded: dict[Hashable, Any] = field(default_factory=dict)


class ModelPool:
    """One thread at a time may use a pool. The model in use stays even if it alone is over the budget."""

    def __init__(self, device: str = "auto", budget_gb: float | None = None) -> None:
        self.device = device
        budget = max(1, 1e9 * (_budget_from_environment() if budget_gb is None else budget_gb))
        self._groups: LRUCache[Hashable, _Group] = LRUCache(
            budget, lambda group: int(min(group.size, budget))
        )
        self._copied: Hashable = None  # the one copy that is kept of a model in the user's memory
        self._on_gpu = device not in ("auto", "cpu")  # for "auto", known once a transformer is loaded

    def scorer(self, spec: ModelSpec, precision: str = "float32", progress: Progress = silent) -> Scorer:
        """Where int8 cannot be had, it says why, once, and gives the float32 scorer."""
        key = (spec.score.name, spec.layer, spec.weights_hash, precision)
        build = self._build_int8 if precision == INT8 else partial(self._build, precision=precision)
        return self._keep(spec, precision, key, lambda: build(spec, progress=progress))

    def int8_obstacle(self, spec: ModelSpec) -> str:
        """Why int8 would not speed this model up here, or nothing. It loads nothing."""
        if not spec.has_int8:
            return "int8 is only for CPMI and Prob from BERT, DistilBERT, RoBERTa and their like"
        if self._on_gpu:
            return "int8 gains nothing on a GPU"
        return "" if has_fast_int8() else "int8 needs an x86 processor with AVX2"

    def is_loaded(self, spec: ModelSpec, precision: str = "float32") -> bool:
        with suppress(KeyError):  # a page's look is no use of the model, so it leaves the order alone
            return bool(Cache.__getitem__(self._groups, _group(spec, precision)).loaded)
        return False

    def _keep(self, spec: ModelSpec, precision: str, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        name = _group(spec, precision)
        if spec.family.transformer and spec.family.transformer.copy and name not in self._groups:
            self._groups.pop(self._copied, None)  # weights that are being trained never come back
            self._copied = name
        group = self._groups.get(name) or _Group(spec.megabytes * 1e6 * MEMORY_PER_FILE_BYTE)
        if key not in group.loaded:
            self._make_room(name, group)
            group.loaded[key] = load()
            group.size = getattr(group.loaded[key], "memory_bytes", group.size)
            self._make_room(name, group)
        return group.loaded[key]

    def _make_room(self, name: Hashable, group: _Group) -> None:
        before = set(self._groups)
        self._groups[name] = group
        if before - set(self._groups):
            _collect()

    def _unload_others(self) -> None:
        while len(self._groups) > 1:
            self._groups.popitem()
        _collect()

    def _transformer(self, spec: ModelSpec, precision: str, progress: Progress) -> "Pretrained":
        from engine.models.loading import load_pretrained

        load = partial(load_pretrained, spec, self.device, precision, progress, self._unload_others)
        pretrained = self._keep(spec, precision, "network", load)
        self._on_gpu = pretrained.device.type != "cpu"
        return pretrained

    def _build_int8(self, spec: ModelSpec, progress: Progress) -> Scorer:
        exact, scorer = self.scorer(spec, EXACT, progress), None
        obstacle = self.int8_obstacle(spec)
        if not obstacle and spec.score.int8_scorer:
            scorer = spec.score.int8_scorer(self._transformer(spec, EXACT, progress))
        if scorer is None:
            cause = obstacle or "the int8 kernels do not fit it, or this torch lacks them"
            log.warning("%s runs in float32: %s.", spec.bare_title, cause)
        return scorer or exact

    def _build(self, spec: ModelSpec, precision: str, progress: Progress) -> Scorer:
        progress(f"Loading {spec.bare_title}", 0, 0)
        transformer = partial(self._transformer, precision=precision, progress=progress)
        if spec.family.load:
            return spec.family.load(spec, self.device, transformer)
        if spec.score.scorer is None:
            raise ValueError(f"{spec.name} has no scorer")
        return spec.score.scorer(transformer(spec), spec)


def _collect() -> None:
    gc.collect()  # a tokenizer's memo refers to itself
    hand_back_memory()


def _group(spec: ModelSpec, precision: str) -> Hashable:
    weights = EXACT if precision == INT8 else precision  # int8 works beside the float32 network
    return (spec.source, spec.revision, weights) if spec.source else spec.weights_hash


def _budget_from_environment() -> float:
    written = os.environ.get("CPMI_MODEL_MEMORY_GB") or str(DEFAULT_BUDGET_GB)
    try:
        return float(written)
    except ValueError as error:
        raise CpmiError(f"CPMI_MODEL_MEMORY_GB must be a number of gigabytes, not {written!r}.") from error
