"""Loading a Hugging Face language model, and refusing what is not one or will not fit."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
import transformers
from safetensors import safe_open

from engine.errors import CpmiError, first_line
from engine.machine import free_memory
from engine.models import hub
from engine.models.device import choose_device
from engine.models.spec import EXACT, INT8, ModelSpec
from engine.models.transformer.pretrained import Pretrained, weight_bytes
from engine.progress import Progress, cancellably, silent

_SAFELY = {"trust_remote_code": False, "local_files_only": True}
# What real checkpoints hold beside the language model: parts for pairs of sentences, and stored constants.
_UNUSED = re.compile(
    r"\b(pooler|seq_relationship)\.|\b((attn|attention)\.bias|masked_bias|causal_mask|inv_freq|position_ids"
    r"|token_type_ids|embed_positions\.weights|_float_tensor|_extra_state|version)$"
)


def load_pretrained(
    spec: ModelSpec,
    device: str = "auto",
    precision: str = EXACT,
    progress: Progress = silent,
    unload_others: Callable[[], None] = lambda: None,
) -> Pretrained:
    if precision == INT8:
        raise CpmiError("int8 speeds up only the scoring of pairs; here use float32, bfloat16 or float16.")
    place = choose_device(device)
    if copy := spec.transformer.copy:
        with _opening(spec):
            model, tokenizer, report = copy(precision)
    else:
        empty = _without_weights(spec, precision, progress)
        _check_memory(spec, weight_bytes(empty), precision, unload_others)
        model, tokenizer, report = _from_folder(spec, _fetched(spec, progress), empty, precision)
    if missing := sorted(report["missing_keys"]):
        raise CpmiError(
            f"{spec.name} has no language-model head: its checkpoint lacks {missing[0]}, "
            "so its scores would be random."
        )
    if skipped := _skipped_weights(model, report["unexpected_keys"]):
        raise CpmiError(
            f"{spec.name} has weights that its config.json has no place for, such as {skipped[0]}, "
            "so the scores would be another model's. Mend the config, or merge adapters first."
        )
    known = range(len(model.get_input_embeddings().weight))  # BART for summaries has dropped its mask's row
    if not spec.family.left_to_right and tokenizer.mask_token_id not in known:
        raise CpmiError(f"{spec.name} has no mask token among its embeddings to hide a word with.")
    with _opening(spec):
        model.to(place)
    return Pretrained(model, tokenizer, spec.transformer, spec.left_to_right, spec.bare_title)


@contextmanager
def _opening(spec: ModelSpec) -> Iterator[None]:
    """GPT-Neo, RWKV and others would fetch compiled code from the hub. They do without it if that fails."""
    try:
        with (
            patch("transformers.integrations.hub_kernels.get_kernel_hub", side_effect=ImportError),
            patch("kernels.get_kernel", side_effect=ImportError),
        ):
            yield
    except Exception as error:  # a damaged checkpoint can raise nearly anything
        raise CpmiError(f"Cannot load {spec.name} as a {spec.family.title}: {first_line(error)}") from error


def _without_weights(spec: ModelSpec, precision: str, progress: Progress) -> Any:
    """From config.json alone, so its size is known before its download."""
    transformers.logging.set_verbosity_error()
    folder = hub.folder_on_disk(spec) or cancellably(
        lambda _: hub.find(spec.source, spec.revision, exists=True)[1].parent,
        progress,
        f"Downloading {spec.source}",
    )
    loader = getattr(transformers, spec.transformer.auto_class)
    with _opening(spec), torch.device("meta"):
        config = transformers.AutoConfig.from_pretrained(folder, **_SAFELY)
        return loader.from_config(config, dtype=getattr(torch, precision), trust_remote_code=False)


def _check_memory(spec: ModelSpec, needed: int, precision: str, unload_others: Callable[[], None]) -> None:
    """Weights pass through main memory even on their way to a GPU."""
    if needed > free_memory():
        unload_others()
    if needed > (free := free_memory()):
        half_fits = precision == EXACT and needed / 2 < free
        raise CpmiError(
            f"{spec.bare_title} needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free."
            + (" The precision bfloat16 takes half as much." if half_fits else "")
        )


def _fetched(spec: ModelSpec, progress: Progress) -> Path:
    folder = cancellably(partial(hub.fetch, spec), progress, f"Downloading {spec.source}")
    progress(f"Loading {spec.bare_title}", 0, 0)
    if not hub.weight_files(folder):
        raise CpmiError(f"{spec.name} has no weights file (model.safetensors).")
    # Without one, transformers would quietly build a tokenizer that knows no word.
    if not hub.has_vocabulary(folder):
        raise CpmiError(f"{spec.name} has no tokenizer files; save the tokenizer beside the weights.")
    return folder


def _from_folder(spec: ModelSpec, folder: Path, empty: Any, precision: str) -> tuple[Any, Any, Any]:
    transformers.logging.disable_progress_bar()
    with _opening(spec):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_SAFELY)
        # A byte-level tokenizer must not add spaces of its own. SentencePiece must, or it marks none at all.
        if tokenizer.tokenize("a")[0].startswith("Ġ"):
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=False, **_SAFELY)
        weights = _stored_weights(folder)
        model, report = type(empty).from_pretrained(
            None if weights else folder,
            config=empty.config,
            state_dict=weights or None,
            dtype=getattr(torch, precision),
            output_loading_info=True,
            local_files_only=True,
        )
    return model, tokenizer, report


def _stored_weights(folder: Path) -> dict[str, Any]:
    """Each is read when its turn comes. transformers would map whole files, and so hold them as well."""
    paths = [path for path in hub.weight_files(folder) if path.suffix == ".safetensors"]
    files = [safe_open(path, "pt", backend="pread") for path in paths]
    return {key: file.get_slice(key) for file in files for key in file.keys()}  # noqa: SIM118


def _skipped_weights(model: Any, unexpected: Iterable[str]) -> list[str]:
    """Those inside a part that runs. A head for another task, beside it, changes no score."""
    parts = {name for each in (model, model.base_model) for name, _ in each.named_children()}
    return sorted(key for key in unexpected if key.partition(".")[0] in parts and not _UNUSED.search(key))
