"""A linear layer on 8-bit integers, for inputs that lie near a known one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from engine.models.transformer.int8 import kernels
from engine.models.transformer.int8.kernels import Choice, Codes, Floats
from engine.models.transformer.linear import plain_weight

LARGEST_WEIGHT = 63  # AVX2 adds two products in 16 bits, which saturate beyond that
ROW_STEP = 16  # oneDNN builds a kernel for every number of rows that it meets
WEIGHT_ROWS_AT_ONCE = 256  # larger copies would leave holes in the heap


@dataclass(frozen=True)
class Base:
    """A layer's exact answers to some typical inputs, a row each."""

    inputs: Floats
    outputs: Floats


def has_kernels() -> bool:
    return torch.backends.mkldnn.is_available() and hasattr(torch.ops.onednn, "qlinear_prepack")


def room_for_codes(rows: int, size: int) -> Codes:
    return np.empty((-(-rows // ROW_STEP) * ROW_STEP, size), np.uint8)


class Product:
    """`layer(x) ≈ base output + Q(weight) · Q(x − base input)`, for one layer or several side by side."""

    def __init__(self, *layers: Any) -> None:
        self.layers = layers
        weights = map(plain_weight, layers)
        parts = [_quantised(rows) for weight in weights for rows in weight.split(WEIGHT_ROWS_AT_ONCE)]
        codes, self._scales = (torch.cat(each) for each in zip(*parts, strict=True))
        self._packed = torch.ops.onednn.qlinear_prepack(codes, None)
        self._zeros = torch.zeros(len(codes), dtype=torch.long)

    def base(self, inputs: Tensor) -> Base:
        return Base(inputs.numpy(), torch.cat([layer(inputs) for layer in self.layers], dim=1).numpy())

    def of_codes(self, codes: Codes, rows: int) -> Floats:
        """Unscaled, as the kernels take it."""
        weight = self._packed, self._scales, self._zeros
        return torch.ops.onednn.qlinear_pointwise(
            torch.from_numpy(codes), 1.0, kernels.ZERO, *weight, None, 1.0, 0, torch.float32, "none", [], ""
        ).numpy()[:rows]

    def unscaled(self, inputs: Floats, base: Base, choice: Choice) -> tuple[Floats, Floats]:
        """The products, and each row's scale."""
        codes, scales = room_for_codes(*inputs.shape), np.empty(len(inputs), np.float32)
        kernels.quantise(inputs, base.inputs, choice, codes, scales)
        return self.of_codes(codes, len(inputs)), scales

    def __call__(self, inputs: Floats, base: Base, choice: Choice) -> Tensor:
        products, scales = self.unscaled(inputs, base, choice)
        kernels.restore(products, scales, base.outputs, choice)
        return torch.from_numpy(products)


def _quantised(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Rotated as the inputs will be, with a scale for each row."""
    rotated = weight.detach().clone(memory_format=torch.contiguous_format)
    kernels.rotate(rotated.numpy())
    scales = rotated.abs().amax(1).clamp_min(1e-20) / LARGEST_WEIGHT
    return (rotated / scales[:, None]).round().to(torch.int8), scales
