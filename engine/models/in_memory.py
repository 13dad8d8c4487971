"""A transformer that the user holds in memory. It is only read: all scoring is done by a copy."""

import copy
import hashlib
import json
import weakref
from dataclasses import replace
from functools import partial
from typing import Any

import torch
import transformers

from engine.errors import CpmiError
from engine.models.architecture import described
from engine.models.spec import ModelSpec

SOURCE = "in memory"
_NOT_THE_MODEL = ("_name_or_path", "transformers_version", "use_cache", "architectures", "dtype")


def check(model: Any, tokenizer: Any) -> None:
    kind = type(model).__name__
    if not isinstance(model, transformers.PreTrainedModel):
        raise CpmiError(
            f"model must be a transformers model, not {kind}. Take it out of any wrapper, and merge adapters."
        )
    if not type(model).__module__.startswith("transformers."):  # the tuned passes would skip its own code
        raise CpmiError(f"model is of your own class {kind}. Give a function for its scores instead.")
    if model.get_output_embeddings() is None:
        raise CpmiError(f"model has no language-model head: it is a {kind}.")
    if not isinstance(tokenizer, transformers.PreTrainedTokenizerBase):
        raise CpmiError(f"tokenizer must be a transformers tokenizer, not {type(tokenizer).__name__}.")
    if len(tokenizer) > (known := model.get_input_embeddings().weight.shape[0]):
        raise CpmiError(f"tokenizer has {len(tokenizer):,} pieces, but the model knows only {known:,}.")


def spec_now(model: Any, tokenizer: Any, name: str) -> ModelSpec:
    """The model as it is at this moment. It must not change before the scoring ends."""
    config = model.config.to_dict()
    settings = {key: value for key, value in config.items() if key not in _NOT_THE_MODEL}
    digest = hashlib.sha256(json.dumps([settings, _pieces(tokenizer)], sort_keys=True, default=str).encode())
    weights = model.state_dict()
    for key, weight in weights.items():
        if weight.is_meta:
            raise CpmiError(f"model must be whole in memory, but {key} is not loaded.")
        digest.update(f"{key} {weight.dtype} {tuple(weight.shape)}".encode())
        digest.update(weight.cpu().contiguous().view(-1).view(torch.uint8).numpy())
    spec = described(name, config | {"architectures": [type(model).__name__]}, SOURCE, digest.hexdigest())
    # Specs are remembered, and must not keep the model alive.
    ways = replace(spec.transformer, copy=partial(_copy, weakref.ref(model), weakref.ref(tokenizer)))
    return replace(spec, family=replace(spec.family, transformer=ways))


def _pieces(tokenizer: Any) -> Any:
    """All that decides how it cuts words, without the padding and truncation of its last call."""
    if not hasattr(tokenizer, "backend_tokenizer"):
        return [tokenizer.get_vocab(), tokenizer.special_tokens_map, tokenizer.init_kwargs]
    rules = json.loads(tokenizer.backend_tokenizer.to_str()) | {"padding": None, "truncation": None}
    return [rules, tokenizer.special_tokens_map]


def _copy(held_model: weakref.ref, held_tokenizer: weakref.ref, precision: str) -> tuple[Any, Any, Any]:
    """Built afresh, so that it has none of the original's hooks and gradients."""
    model: Any = held_model()
    weights = {key: weight.to("cpu", copy=True) for key, weight in model.state_dict().items()}
    shows_progress = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()
    try:
        with torch.random.fork_rng(devices=[]):  # a training run's dropout must not notice
            twin, report = type(model).from_pretrained(
                None,
                config=copy.deepcopy(model.config),
                state_dict=weights,
                dtype=getattr(torch, precision),
                output_loading_info=True,
            )
    finally:
        if shows_progress:
            transformers.logging.enable_progress_bar()
    if extra := sorted(report["unexpected_keys"]):
        raise ValueError(f"it has a part that its class lacks, {extra[0]}; merge adapters first.")
    tokenizer: Any = copy.deepcopy(held_tokenizer())
    if tokenizer.tokenize("a")[0].startswith("Ġ"):  # a byte-level tokenizer must not add spaces of its own
        tokenizer.backend_tokenizer.pre_tokenizer.add_prefix_space = False
    return twin, tokenizer, report
