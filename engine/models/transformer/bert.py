"""The tuned pass for BERT, DistilBERT and RoBERTa: the model's own numbers, for less work.

The first layer sees only two tokens at each position, the real one and the mask, so its projections are
computed for those two alone. The last layer is computed only where a prediction is read.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from engine.models.transformer.linear import activated, plus_residual
from engine.models.transformer.reader import Batch, MaskedReader


@dataclass(frozen=True)
class Layer:
    query: Any
    key: Any
    value: Any
    mix: nn.Module
    mix_norm: nn.Module
    widen: nn.Module
    activation: nn.Module
    narrow: nn.Module
    narrow_norm: nn.Module

    def project(self, states: Tensor) -> list[Tensor]:
        return [self.query(states), self.key(states), self.value(states)]

    def finish(self, attended: Tensor, states: Tensor) -> Tensor:
        """Everything after attention, which works position by position."""
        states = self.mix_norm(plus_residual(self.mix, attended, states))
        return self.narrow_norm(
            plus_residual(self.narrow, activated(self.widen, states, self.activation), states)
        )


@dataclass(frozen=True)
class Layout:
    """Where an architecture keeps its modules."""

    layers: str
    parts: str  # in the order of `Layer`
    head: str


_BERT_PARTS = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense intermediate.intermediate_act_fn "
    "output.dense output.LayerNorm"
)
_DISTILBERT_PARTS = (
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.activation ffn.lin2 output_layer_norm"
)
_LAYOUTS = {
    "bert": Layout("encoder.layer", _BERT_PARTS, "cls"),
    "distilbert": Layout(
        "transformer.layer", _DISTILBERT_PARTS, "vocab_transform activation vocab_layer_norm vocab_projector"
    ),
    **dict.fromkeys(("roberta", "xlm-roberta", "camembert"), Layout("encoder.layer", _BERT_PARTS, "lm_head")),
}


class BertReader(MaskedReader):
    @staticmethod
    def fits(model: Any) -> bool:
        return model.config.model_type in _LAYOUTS and not getattr(model.config, "is_decoder", False)

    def __init__(self, model: Any, mask_id: int) -> None:
        super().__init__(model, mask_id)
        layout = _LAYOUTS[model.config.model_type]
        parts = attrgetter(*layout.parts.split())
        self.layers = [Layer(*parts(layer)) for layer in attrgetter(layout.layers)(model.base_model)]
        self.head = nn.Sequential(*(getattr(model, name) for name in layout.head.split()))
        self.heads: int = model.config.num_attention_heads

    def logits(self, batch: Batch) -> Tensor:
        return self.head(self.vectors(batch))

    def vectors(self, batch: Batch) -> Tensor:
        length = len(batch.ids)
        real_and_masked = torch.stack([batch.ids, torch.full_like(batch.ids, self.mask_id)])
        distinct = self.model.base_model.embeddings(input_ids=real_and_masked).flatten(0, 1)
        choice = torch.arange(length, device=batch.ids.device) + length * batch.hide  # (variants, length)
        states = nn.functional.embedding(choice, distinct)  # (variants, length, hidden)
        for depth, layer in enumerate(self.layers[:-1]):
            if depth == 0:
                projections = [nn.functional.embedding(choice, part) for part in layer.project(distinct)]
            else:
                projections = layer.project(states)
            states = layer.finish(self._attend(projections), states)
        read = self.at_reads(states, batch)
        return self.layers[-1].finish(self._attend_from(read, states[batch.rows], self.layers[-1]), read)

    def _attend(self, projections: list[Tensor]) -> Tensor:
        query, key, value = (part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in projections)
        return scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)

    def _attend_from(self, read: Tensor, states: Tensor, layer: Layer) -> Tensor:
        """Attention from one position, (reads, hidden), over its input, (reads, length, hidden).

        No keys or values are made: q·(Kx) = (Kᵀq)·x, and Σ a(Vx) = V(Σ ax). The key bias adds the same
        to every position, so the softmax drops it.
        """
        query = layer.query(read).unflatten(1, (self.heads, -1))  # (reads, heads, size)
        keys, values = (part.weight.unflatten(0, (self.heads, -1)) for part in (layer.key, layer.value))
        folded = torch.einsum("rhs,hsd->rhd", query * query.shape[-1] ** -0.5, keys)
        weights = (folded @ states.transpose(1, 2)).softmax(-1)  # (reads, heads, length)
        return torch.einsum("rhd,hsd->rhs", weights @ states, values).flatten(1) + layer.value.bias
