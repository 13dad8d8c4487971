"""A loaded transformer, and what all its scores ask of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import CpmiError, TooLongError
from engine.models.device import free_after_batch
from engine.models.protocol import Passage, ScoreTable, Span, Wanted
from engine.models.transformer.framing import ends_as_it_opens, framing_of
from engine.models.transformer.linear import onednn_helps, use_onednn
from engine.models.transformer.pieces import Framed, PieceSplitter
from engine.models.transformer.reader import MaskedReader
from engine.models.transformer.ways import Transformer

ENCODE_TOKENS = 2048


@dataclass(frozen=True)
class Encoded:
    layers: Tensor  # (embeddings + layers, pieces, hidden), without the special tokens
    word_of_piece: Tensor


class Pretrained:
    """A transformer on its device, with its tokenizer."""

    def __init__(
        self, model: Any, tokenizer: Any, ways: Transformer, left_to_right: bool, title: str
    ) -> None:
        self.model = model.eval().requires_grad_(False)
        ways.mend(model)
        self._ways, self.left_to_right, self.title = ways, left_to_right, title
        config = model.config
        framing = framing_of(config.model_type, left_to_right, ends_as_it_opens(config.to_dict()))
        self.splitter = PieceSplitter(tokenizer, left_to_right, framing)
        if left_to_right and not self.splitter.opening:
            raise CpmiError(
                f"{title} has no start token to guess a first word from: "
                "give its tokenizer the bos_token that it was trained with."
            )
        self.device: torch.device = model.device
        self.hidden_size: int = model.config.hidden_size
        self.layer_count: int = model.config.num_hidden_layers
        self.window = _window(model, tokenizer)
        self.memory_bytes = weight_bytes(model)
        for memory in ("use_cache", "use_mems_eval"):
            if hasattr(model.config, memory):
                setattr(model.config, memory, False)
        if onednn_helps(self.device, model.dtype):
            use_onednn(model, model.get_input_embeddings().weight)

    def frame(self, passage: Passage) -> Framed:
        framed = self.splitter.frame(passage)
        if len(framed.ids) > self.window:
            what = "The sentence with its context" if passage.left or passage.right else "The sentence"
            raise TooLongError(
                f"{what} has {len(framed.ids)} pieces; {self.title} reads {self.window} at most."
            )
        return framed

    def reader(self) -> MaskedReader:
        return self._ways.reader(self.model, self.splitter.tokenizer.mask_token_id)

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
                free_after_batch(self.device)
        return [encoded[index] for index in range(len(spans))]


def weight_bytes(model: Any) -> int:
    return sum(weight.nbytes for weight in model.parameters())


def _window(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", None) or -1
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:  # RoBERTa counts from after its padding
        positions -= padding + 1
    return int(positions if positions > 0 else tokenizer.model_max_length)
