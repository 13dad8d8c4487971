"""A transformer's family, read from its config.json, so that a wrong one is refused before its download."""

import json
from pathlib import Path
from typing import Any

from engine.errors import CpmiError
from engine.models.families import FAMILIES
from engine.models.spec import Family, ModelSpec
from engine.models.transformer.framing import ends_as_it_opens

_LANGUAGE_MODEL_HEADS = ("MaskedLM", "PreTraining", "CausalLM", "ConditionalGeneration")
_MULTIMODAL_PARTS = ("vision_config", "audio_config", "text_config", "thinker_config", "mm_vision_tower")


def describe(name: str, config_file: Path, source: str, revision: str) -> ModelSpec:
    try:
        config = dict(json.loads(config_file.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise CpmiError(f"The config.json of {name} cannot be read.") from error
    if _needs_remote_code(config):
        raise CpmiError(f"{name} needs its own remote code, which CPMI Explorer never runs.")
    return described(name, config, source, revision)


def described(name: str, config: dict[str, Any], source: str, revision: str) -> ModelSpec:
    family = _family(name, config)
    title = Path(name).name if Path(source).is_absolute() else name
    return ModelSpec(
        name,
        title,
        family,
        family.score,
        source=source,
        revision=revision,
        layer_count=_first(
            config, "encoder_layers", "num_hidden_layers", "n_layers", "n_layer", "num_layers"
        ),
        hidden_size=_first(config, "hidden_size", "dim", "d_model", "n_embd", "emb_dim"),
        architecture=str(config.get("model_type", "")),
        vocabulary_size=_first(config, "vocab_size"),
        ends_as_it_opens=ends_as_it_opens(config),
    ).called(title)


def _first(config: dict[str, Any], *keys: str) -> int:
    return next((config[key] for key in keys if isinstance(config.get(key), int)), 0)


def _needs_remote_code(config: dict[str, Any]) -> bool:
    """Many repositories still name code of their own for classes that transformers has taken in."""
    if not config.get("auto_map"):
        return False
    import transformers

    return not {str(path).rpartition(".")[2] for path in config["auto_map"].values()} <= {*dir(transformers)}


def _family(name: str, config: dict[str, Any]) -> Family:
    if any(config.get(part) is not None for part in _MULTIMODAL_PARTS):
        raise CpmiError(f"{name} is multimodal, and only models of text alone are supported.")
    kind = config.get("model_type")
    architecture = str((config.get("architectures") or [""])[0])
    if "For" in architecture.replace("Former", "") and not architecture.endswith(_LANGUAGE_MODEL_HEADS):
        raise CpmiError(f"{name} has no language-model head: it is a {architecture}.")
    for family in FAMILIES.values():
        if family.transformer and family.transformer.fits(config):
            return family
    raise CpmiError(f"{name} is an encoder-decoder of type {kind}; of those, only BART is supported.")
