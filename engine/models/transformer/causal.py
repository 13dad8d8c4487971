"""The passes for left-to-right models.

Hiding a word changes nothing before it. So the inputs of a batch are laid out as a tree, in which a
beginning that several share is there once, and nothing follows an input's last read. The model runs on the
tree's tokens in one row; only attention, which is cheap, sees them spread out into whole inputs.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from engine.models.transformer.reader import Batch, MaskedReader, log_totals

_ATTENTION = "cpmi_shared_prefix"
# Those that take their positions as an argument, and mix tokens nowhere but in plain attention.
_SHARING_TYPES = ("gpt2", "gpt_neox", "llama", "mistral", "opt", "qwen2", "qwen3")
_HIDDEN, _UNUSED = -1, -2


class CausalReader(MaskedReader):
    """Every input in full, for any architecture."""

    def inputs(self, batch: Batch) -> dict[str, Tensor]:
        embeddings = self.model.get_input_embeddings()(batch.ids)
        return {"inputs_embeds": embeddings * ~batch.hide[:, :, None]}

    def at_reads(self, states: Tensor, batch: Batch) -> Tensor:
        return states[batch.rows, batch.positions - 1]


@dataclass(frozen=True)
class PrefixTree:
    node: Tensor  # (variants, length): the node that stands for each token; any node, past the last read
    rows: Tensor  # (nodes,): a variant that has the node
    positions: Tensor  # (nodes,)

    @staticmethod
    def of(batch: Batch) -> "PrefixTree":
        tokens = batch.ids.where(~batch.hide, _HIDDEN).cpu().numpy()
        ends = np.zeros(len(tokens), np.int64)
        np.maximum.at(ends, batch.rows.cpu().numpy(), batch.positions.cpu().numpy())
        tokens = np.where(np.arange(ends.max()) < ends[:, None], tokens[:, : ends.max()], _UNUSED)
        order = np.lexsort(tokens.T[::-1])  # inputs that begin alike become neighbours
        tokens = tokens[order]
        is_new = np.logical_or.accumulate(np.diff(tokens, axis=0, prepend=_UNUSED) != 0, axis=1)
        is_new &= tokens != _UNUSED
        numbers = np.where(is_new, is_new.cumsum().reshape(is_new.shape) - 1, 0)
        node = np.maximum.accumulate(numbers, axis=0)[np.argsort(order)]
        rows, positions = np.nonzero(is_new)
        return PrefixTree(
            *(torch.as_tensor(a, device=batch.hide.device) for a in (node, order[rows], positions))
        )


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, *, tree: PrefixTree, **named: Any
) -> tuple[Tensor, None]:
    """(1, heads, nodes, size) each → (1, nodes, heads, size)"""
    spread = (
        part[0]
        .transpose(0, 1)
        .index_select(0, tree.node.flatten())
        .unflatten(0, tree.node.shape)
        .transpose(1, 2)
        for part in (query, key, value)
    )
    attended, _ = sdpa_attention_forward(module, *spread, None, scaling=named.get("scaling"), is_causal=True)
    return attended[tree.rows, tree.positions][None], None


class PrefixReader(CausalReader):
    @staticmethod
    def fits(model: Any) -> bool:
        return model.config.model_type in _SHARING_TYPES

    def __init__(self, model: Any, mask_id: int) -> None:
        super().__init__(model, mask_id)
        AttentionInterface.register(_ATTENTION, _attend)
        self._reach = getattr(model.config, "sliding_window", None) or np.inf

    def log_probs(self, batch: Batch) -> Tensor:
        logits, read = self.distinct_logits(batch)
        return logits[read, batch.targets] - log_totals(logits)[read]

    def distinct_logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        if batch.hide.shape[1] > self._reach:
            return super().distinct_logits(batch)
        tree, config = PrefixTree.of(batch), self.model.config
        read_nodes, read = self.at_reads(tree.node, batch).unique(return_inverse=True)
        tokens = tree.rows, tree.positions
        embeddings = self.model.get_input_embeddings()(batch.ids[tokens]) * ~batch.hide[tokens][:, None]
        usual, config._attn_implementation = config._attn_implementation, _ATTENTION
        try:
            [logits] = self.model(
                inputs_embeds=embeddings[None],
                position_ids=tree.positions[None],
                logits_to_keep=read_nodes,
                tree=tree,
            ).logits
        finally:
            config._attn_implementation = usual
        return logits, read
