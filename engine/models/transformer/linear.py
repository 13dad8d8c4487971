"""Linear layers on oneDNN.

On x86, torch multiplies float32 matrices with MKL, which leaves half of an AMD processor unused.
oneDNN ships in the same wheel, uses all of it, and fuses the activation or the residual sum.
"""

import platform
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation, NewGELUActivation
from transformers.pytorch_utils import Conv1D

TYPICAL_ROWS = 1024


class OneDnnLinear(nn.Module):
    """For inference only. It keeps the plain weight too, since some architectures read it directly."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias

    @cached_property
    def packed(self) -> Tensor:
        return torch.ops.mkldnn._reorder_linear_weight(self.weight.detach().contiguous(), TYPICAL_ROWS)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.packed, self.bias, "none", [], "")


def activated(layer: nn.Module, inputs: Tensor, activation: Callable[[Tensor], Tensor]) -> Tensor:
    """`activation(layer(inputs))`"""
    if isinstance(layer, OneDnnLinear) and isinstance(activation, GELUActivation):
        return torch.ops.mkldnn._linear_pointwise(inputs, layer.packed, layer.bias, "gelu", [], "none")
    return activation(layer(inputs))


def plus_residual(layer: nn.Module, inputs: Tensor, residual: Tensor) -> Tensor:
    """`layer(inputs) + residual`"""
    if isinstance(layer, OneDnnLinear):
        return torch.ops.mkldnn._linear_pointwise.binary(inputs, residual, layer.packed, layer.bias, "add")
    return layer(inputs) + residual


def onednn_helps(device: torch.device, dtype: torch.dtype) -> bool:
    return (
        (device.type, dtype) == ("cpu", torch.float32)
        and platform.machine().lower() in ("x86_64", "amd64")
        and torch.backends.mkldnn.is_available()
        and hasattr(torch.ops.mkldnn, "_reorder_linear_weight")
    )


def use_onednn(model: nn.Module) -> None:
    layer: Any
    for parent in list(model.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) is nn.Linear:
                setattr(parent, name, OneDnnLinear(layer.weight, layer.bias))
            elif type(layer) is Conv1D:  # GPT-2's linear layer, stored transposed
                setattr(parent, name, OneDnnLinear(layer.weight.T, layer.bias))
            elif type(layer) is NewGELUActivation:  # the same formula, in one pass instead of eight
                setattr(parent, name, nn.GELU(approximate="tanh"))
