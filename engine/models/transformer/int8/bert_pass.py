"""BERT's pass on differences. A sentence's inputs differ very little, so only the differences are rounded.

The inputs that hide one word run first, in float32. Each linear layer's mean input and output over those, at
each position and apart for a real token and a mask, is the base from which all other inputs are measured.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation

from engine.models.transformer.bert import BertReader, Layer
from engine.models.transformer.int8 import kernels
from engine.models.transformer.int8.kernels import Choice, Floats
from engine.models.transformer.int8.product import Base, Product, has_kernels, room_for_codes
from engine.models.transformer.pieces import Framed
from engine.models.transformer.reader import Batch, MaskedReader, log_totals


class Survey:
    """Runs one sentence's exact inputs, and sums up what each linear layer is given."""

    def __init__(self, reader: BertReader, framed: Framed) -> None:
        self._reader, self._length = reader, len(framed.ids)
        self._first, self._pieces = int(framed.bounds[0]), int(framed.bounds[-1] - framed.bounds[0])
        self._sums: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def token_choice(self, batch: Batch) -> Tensor:
        """Each token's row of a base. The real tokens come first, then the sentence's masks."""
        return (torch.arange(self._length) + (self._length - self._first) * batch.hide).flatten()

    def read_choice(self, batch: Batch) -> Tensor:
        """The same for the layers that see only the reads."""
        return batch.positions - self._first

    def log_probs(self, batch: Batch) -> Tensor:
        at_tokens = self.token_choice(batch), self._length + self._pieces
        at_reads = self.read_choice(batch), self._pieces

        def add(layer: nn.Module, inputs: Tensor) -> None:
            choice, size = at_tokens if inputs.ndim == 3 else at_reads
            if layer not in self._sums:
                self._sums[layer] = torch.zeros(size, inputs.shape[-1]), torch.zeros(size, 1)
            sums, counts = self._sums[layer]
            sums.index_add_(0, choice, inputs.flatten(0, -2))
            counts += choice.bincount(minlength=size)[:, None]

        logits = self._reader.logits(batch, add)
        return logits.gather(1, batch.targets[:, None])[:, 0] - log_totals(logits)

    def means(self) -> dict[nn.Module, Tensor]:
        return {layer: sums / counts for layer, (sums, counts) in self._sums.items()}


@dataclass(frozen=True)
class Anchored:
    """All that the inputs of one sentence share."""

    survey: Survey
    bases: Mapping[Product, Base]


class Int8Pass:
    @staticmethod
    def fits(reader: MaskedReader) -> bool:
        if not (isinstance(reader, BertReader) and has_kernels()):
            return False
        layer: Any = reader.layers[0]
        in_blocks = all(size % kernels.ROTATED_PLACES == 0 for size in layer.widen.weight.shape)
        return in_blocks and isinstance(layer.activation, GELUActivation)

    def __init__(self, reader: BertReader) -> None:
        self._reader = reader
        # Each under its first layer. The first and last layers have cheaper ways to their projections.
        groups = [
            *((layer.query, layer.key, layer.value) for layer in reader.layers[1:-1]),
            *((part,) for layer in reader.layers for part in (layer.mix, layer.widen, layer.narrow)),
            (reader.decoder,),
        ]
        self._products = {group[0]: Product(*group) for group in groups}

    @torch.inference_mode()
    def anchor(self, survey: Survey) -> Anchored:
        means = survey.means()
        return Anchored(survey, {each: each.base(means[layer]) for layer, each in self._products.items()})

    @torch.inference_mode()
    def log_probs(self, anchored: Anchored, batch: Batch) -> Tensor:
        reader, bases = self._reader, anchored.bases
        distinct, embedding = reader.embed(batch)
        states = nn.functional.embedding(embedding, distinct)  # (variants, length, hidden)
        tokens, choice = states.flatten(0, 1).numpy(), anchored.survey.token_choice(batch).numpy()
        for depth, layer in enumerate(reader.layers[:-1]):
            if depth == 0:
                projections = [nn.functional.embedding(embedding, part) for part in layer.project(distinct)]
            else:
                project = self._products[layer.query]
                together = project(tokens, bases[project], choice)
                projections = list(together.unflatten(0, batch.hide.shape).chunk(3, dim=2))
            self._finish(layer, reader.attend(projections).flatten(0, 1).numpy(), tokens, bases, choice)
        read, choice = reader.at_reads(states, batch), anchored.survey.read_choice(batch).numpy()
        attended = reader.attend_from(read, states[batch.rows], reader.layers[-1])
        self._finish(reader.layers[-1], attended.contiguous().numpy(), read.numpy(), bases, choice)
        vectors, decode, targets = reader.transform(read), self._products[reader.decoder], batch.targets
        logits = decode(vectors.numpy(), bases[decode], choice)
        # The target's own logit counts in full, while the others' errors mostly cancel in their sum.
        own = (reader.decoder.weight[targets] * vectors).sum(1) + reader.decoder.bias[targets]
        return own - log_totals(logits.scatter_(1, targets[:, None], own[:, None]))

    def _finish(
        self, layer: Layer, attended: Floats, states: Floats, bases: Mapping[Product, Base], choice: Choice
    ) -> None:
        """`Layer.finish`, on `states` in place."""
        mix, widen, narrow = (self._products[part] for part in (layer.mix, layer.widen, layer.narrow))
        products, scales = mix.unscaled(attended, bases[mix], choice)
        kernels.add_and_normalise(
            products, scales, bases[mix].outputs, choice, states, *_terms(layer.mix_norm)
        )
        products, scales = widen.unscaled(states, bases[widen], choice)
        codes = room_for_codes(*products.shape)
        kernels.gelu_and_quantise(products, scales, bases[widen].outputs, bases[narrow].inputs, choice, codes)
        products, terms = narrow.of_codes(codes, len(states)), _terms(layer.narrow_norm)
        kernels.add_and_normalise(products, scales, bases[narrow].outputs, choice, states, *terms)


def _terms(norm: Any) -> tuple[Floats, Floats, float]:
    return norm.weight.numpy(), norm.bias.numpy(), norm.eps
