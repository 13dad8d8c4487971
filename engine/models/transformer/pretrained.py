"""Loading a Hugging Face language model, and refusing what is not one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import CpmiError, TooLongError, first_line
from engine.models import hub
from engine.models.device import choose_device
from engine.models.protocol import Passage, ScoreTable, Span, Wanted
from engine.models.spec import INT8, Family, ModelSpec, Transformer
from engine.models.transformer.framing import framing_of
from engine.models.transformer.linear import onednn_helps, use_onednn
from engine.models.transformer.pieces import Framed, PieceSplitter
from engine.models.transformer.reader import MaskedReader
from engine.progress import Progress, cancellably, silent

ENCODE_TOKENS = 2048


@dataclass(frozen=True)
class Encoded:
    layers: Tensor  # (embeddings + layers, pieces, hidden), without the special tokens
    word_of_piece: Tensor


class Pretrained:
    """A transformer on its device, with its tokenizer."""

    def __init__(self, model: Any, tokenizer: Any, family: Family, title: str) -> None:
        self.model = model.eval().requires_grad_(False)
        _way(family).mend(model)
        self.family, self.title = family, title
        framing = framing_of(model.config.model_type, family.left_to_right)
        self.splitter = PieceSplitter(tokenizer, family.left_to_right, framing)
        self.device: torch.device = model.device
        self.hidden_size: int = model.config.hidden_size
        self.layer_count: int = model.config.num_hidden_layers
        self.window = _window(model, tokenizer)
        self.memory_bytes = sum(weight.nbytes for weight in model.parameters())
        for memory in ("use_cache", "use_mems_eval"):
            if hasattr(model.config, memory):
                setattr(model.config, memory, False)
        if onednn_helps(self.device, model.dtype):
            use_onednn(model)
            self.memory_bytes *= 2

    def frame(self, passage: Passage) -> Framed:
        framed = self.splitter.frame(passage)
        if len(framed.ids) > self.window:
            what = "The sentence with its context" if passage.left or passage.right else "The sentence"
            raise TooLongError(
                f"{what} has {len(framed.ids)} pieces; {self.title} reads {self.window} at most."
            )
        return framed

    def reader(self) -> MaskedReader:
        return _way(self.family).reader(self.model, self.splitter.tokenizer.mask_token_id)

    def table(self, framed: Framed, values: NDArray[np.floating], done: Wanted) -> ScoreTable:
        if not np.isfinite(values[done]).all():
            raise CpmiError(f"{self.title} gave a score that is not a number; try float32.")
        return ScoreTable(np.where(done, values, np.nan).astype(np.float32), framed.pieces, framed.unknown)

    def layer_table(
        self, framed: Framed, layers: NDArray[np.floating], done: Wanted, layer: int
    ) -> ScoreTable:
        """The table of one layer, counted from 1, which carries those of the others."""
        if layer > len(layers):
            raise CpmiError(f"{self.title} has this score for {len(layers)} layers only.")
        tables = [self.table(framed, values, done) for values in layers]
        return replace(tables[layer - 1], layers=np.stack([table.values for table in tables]))

    def encode(self, spans: Sequence[Span]) -> list[Encoded]:
        """Every layer's vectors for unmasked text."""
        frames = [self.frame(Passage(span)) for span in spans]
        by_length = defaultdict(list)
        for index, framed in enumerate(frames):
            by_length[len(framed.ids)].append(index)
        encoded = {}
        for length, indices in by_length.items():
            size = max(1, ENCODE_TOKENS // length)
            for batch in (indices[start : start + size] for start in range(0, len(indices), size)):
                ids = torch.tensor([frames[index].ids for index in batch], device=self.device)
                with torch.no_grad():
                    output = self.model.base_model(input_ids=ids, output_hidden_states=True)
                states = output.get("hidden_states") or output.decoder_hidden_states
                for row, index in enumerate(batch):
                    first, end = frames[index].bounds[[0, -1]]
                    words = torch.tensor(frames[index].pieces[:, 0], dtype=torch.long, device=self.device)
                    encoded[index] = Encoded(torch.stack([layer[row, first:end] for layer in states]), words)
        return [encoded[index] for index in range(len(spans))]


def load_pretrained(
    spec: ModelSpec, device: str = "auto", precision: str = "float32", progress: Progress = silent
) -> Pretrained:
    if precision == INT8:
        raise CpmiError("int8 speeds up only the scoring of pairs; here use float32, bfloat16 or float16.")
    place = choose_device(device)
    opened = _way(spec.family).copy or partial(_from_folder, spec, _fetched(spec, progress))
    try:
        model, tokenizer, report = opened(precision)
        model.to(place)
    except Exception as error:  # a damaged checkpoint can raise nearly anything
        raise CpmiError(f"Cannot load {spec.name} as a {spec.family.title}: {first_line(error)}") from error
    if missing := sorted(report["missing_keys"]):
        raise CpmiError(
            f"{spec.name} has no language-model head: its checkpoint lacks {missing[0]}, "
            "so its scores would be random."
        )
    known = range(len(model.get_input_embeddings().weight))  # BART for summaries has dropped its mask's row
    if not spec.family.left_to_right and tokenizer.mask_token_id not in known:
        raise CpmiError(f"{spec.name} has no mask token among its embeddings to hide a word with.")
    return Pretrained(model, tokenizer, spec.family, spec.bare_title)


def _from_folder(spec: ModelSpec, folder: Path, precision: str) -> tuple[Any, Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safely = {"trust_remote_code": False, "local_files_only": True}
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
    # A byte-level tokenizer must not add spaces of its own. SentencePiece must, or it marks none at all.
    if tokenizer.tokenize("a")[0].startswith("Ġ"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=False, **safely)
    model, report = getattr(transformers, _way(spec.family).auto_class).from_pretrained(
        folder, dtype=getattr(torch, precision), output_loading_info=True, **safely
    )
    return model, tokenizer, report


def _way(family: Family) -> Transformer:
    if family.transformer is None:
        raise ValueError(f"a {family.title} is no transformer")
    return family.transformer


def _fetched(spec: ModelSpec, progress: Progress) -> Path:
    folder = cancellably(partial(hub.fetch, spec), progress, f"Downloading {spec.source}")
    progress(f"Loading {spec.bare_title}", 0, 0)
    if not hub.has_weights(folder):
        raise CpmiError(f"{spec.name} has no weights file (model.safetensors).")
    # Without one, transformers would quietly build a tokenizer that knows no word.
    if not hub.has_vocabulary(folder):
        raise CpmiError(f"{spec.name} has no tokenizer files; save the tokenizer beside the weights.")
    return folder


def _window(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", None) or -1
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:  # RoBERTa counts from after its padding
        positions -= padding + 1
    return int(positions if positions > 0 else tokenizer.model_max_length)
