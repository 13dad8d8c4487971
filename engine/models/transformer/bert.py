"""The tuned pass for BERT, DistilBERT and RoBERTa: the model's own numbers, for less work.

The first layer sees only two tokens at each position, the real one and the mask, so its projections are
computed for those two alone. The last layer is computed only where a prediction is read.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from engine.models.transformer.linear import activated, plus_residual
from engine.models.transformer.reader import Batch, MaskedReader

Watch = Callable[[nn.Module, Tensor], None]  # is shown linear layers with their inputs


def unwatched(layer: nn.Module, inputs: Tensor) -> None:
    pass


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

    def finish(self, attended: Tensor, states: Tensor, watch: Watch) -> Tensor:
        """Everything after attention, which works position by position."""
        watch(self.mix, attended)
        states = self.mix_norm(plus_residual(self.mix, attended, states))
        watch(self.widen, states)
        wide = activated(self.widen, states, self.activation)
        watch(self.narrow, wide)
        return self.narrow_norm(plus_residual(self.narrow, wide, states))


@dataclass(frozen=True)
class Layout:
    """Where an architecture keeps its modules."""

    layers: str
    parts: str  # in the order of `Layer`
    transform: str  # the head, up to its product with the vocabulary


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
    "bert": Layout("encoder.layer", _BERT_PARTS, "cls.predictions.transform"),
    "distilbert": Layout(
        "transformer.layer", _DISTILBERT_PARTS, "vocab_transform activation vocab_layer_norm"
    ),
    **dict.fromkeys(
        ("roberta", "xlm-roberta", "camembert"),
        Layout("encoder.layer", _BERT_PARTS, "lm_head.dense GELU lm_head.layer_norm"),
    ),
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
        steps = (
            nn.GELU() if name == "GELU" else attrgetter(name)(model) for name in layout.transform.split()
        )
        self.transform, self.decoder = nn.Sequential(*steps), model.get_output_embeddings()
        self.heads: int = model.config.num_attention_heads

    def logits(self, batch: Batch, watch: Watch = unwatched) -> Tensor:
        vectors = self.transform(self.vectors(batch, watch))
        watch(self.decoder, vectors)
        return self.decoder(vectors)

    def embed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The distinct embeddings, and the row of them that each token has: (variants, length)."""
        count, length = batch.texts.shape
        real_and_masked = torch.cat([batch.texts, torch.full_like(batch.texts[:1], self.mask_id)])
        distinct = self.model.base_model.embeddings(input_ids=real_and_masked).flatten(0, 1)
        places = torch.arange(length, device=distinct.device)
        return distinct, places + length * torch.where(batch.hide, count, batch.text[:, None])

    def vectors(self, batch: Batch, watch: Watch = unwatched) -> Tensor:
        distinct, choice = self.embed(batch)
        states = nn.functional.embedding(choice, distinct)  # (variants, length, hidden)
        for depth, layer in enumerate(self.layers[:-1]):
            if depth == 0:
                projections = [nn.functional.embedding(choice, part) for part in layer.project(distinct)]
            else:
                watch(layer.query, states)
                projections = layer.project(states)
            states = layer.finish(self.attend(projections), states, watch)
        read = self.at_reads(states, batch)
        attended = self.attend_from(read, states[batch.rows], self.layers[-1])
        return self.layers[-1].finish(attended, read, watch)

    def attend(self, projections: list[Tensor]) -> Tensor:
        query, key, value = (part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in projections)
        return scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)

    def attend_from(self, read: Tensor, states: Tensor, layer: Layer) -> Tensor:
        """Attention from one position, (reads, hidden), over its input, (reads, length, hidden).

        No keys or values are made: q·(Kx) = (Kᵀq)·x, and Σ a(Vx) = V(Σ ax). The key bias adds the same
        to every position, so the softmax drops it.
        """
        query = layer.query(read).unflatten(1, (self.heads, -1))  # (reads, heads, size)
        keys, values = (part.weight.unflatten(0, (self.heads, -1)) for part in (layer.key, layer.value))
        folded = torch.einsum("rhs,hsd->rhd", query * query.shape[-1] ** -0.5, keys)
        weights = (folded @ states.transpose(1, 2)).softmax(-1)  # (reads, heads, length)
        return torch.einsum("rhd,hsd->rhs", weights @ states, values).flatten(1) + layer.value.bias
