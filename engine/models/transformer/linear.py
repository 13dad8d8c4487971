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

from engine.machine import hand_back_memory

TYPICAL_ROWS = 1024


class OneDnnLinear(nn.Module):
    """For inference only. It holds the weight once, in oneDNN's own layout."""

    def __init__(self, weight: Tensor, bias: Tensor | None, is_shared: bool = False) -> None:
        """A weight that `is_shared` with the embeddings stays as it is, which is nearly as fast."""
        super().__init__()
        hand_back_memory()  # of the weights that were packed before this one
        plain = weight.detach().contiguous()
        self.packed = plain if is_shared else torch.ops.mkldnn._reorder_linear_weight(plain, TYPICAL_ROWS)
        self.bias = bias

    @cached_property
    def weight(self) -> Tensor:
        """A second copy, for the few layers whose weight is read directly."""
        return self.packed.to_dense()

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


def plain_weight(layer: Any) -> Tensor:
    """`layer.weight`, but no copy is kept."""
    return layer.packed.to_dense() if isinstance(layer, OneDnnLinear) else layer.weight


def use_onednn(parent: nn.Module, embeddings: Tensor) -> None:
    """Each plain weight is let go before the next layer's is packed."""
    layer: Any
    for name, layer in parent.named_children():
        if type(layer) is nn.Linear:
            parent.add_module(name, OneDnnLinear(layer.weight, layer.bias, layer.weight is embeddings))
        elif type(layer) is Conv1D:  # GPT-2's linear layer, stored transposed
            parent.add_module(name, OneDnnLinear(layer.weight.T, layer.bias))
        elif type(layer) is NewGELUActivation:  # the same formula, in one pass instead of eight
            parent.add_module(name, nn.GELU(approximate="tanh"))
        else:
            use_onednn(layer, embeddings)
