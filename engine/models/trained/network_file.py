"""Torch networks in and out of weights files."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from engine.models.trained.weights_file import WeightsInfo, damaged, read_weights, write_weights

Network = TypeVar("Network", bound=nn.Module)


def save_network(path: Path, info: WeightsInfo, network: nn.Module) -> WeightsInfo:
    tensors = {name: values.cpu().numpy() for name, values in network.state_dict().items()}
    return write_weights(path, info, tensors)


def load_network(
    path: Path, kind: str, build: Callable[[WeightsInfo], Network], device: torch.device
) -> tuple[WeightsInfo, Network]:
    """The file's network in float32, ready to score."""
    info, tensors = read_weights(path, kind)
    try:
        network = build(info)
        network.load_state_dict({name: torch.from_numpy(values) for name, values in tensors.items()})
    except (RuntimeError, ValueError, ZeroDivisionError) as error:
        raise damaged(path, "its weights do not fit its settings") from error
    return info, network.requires_grad_(False).eval().to(device)


def as_stored(network: Network) -> Network:
    """A copy with the weights that its file will hold, so that measured quality is the file's own."""
    return deepcopy(network).half().float().requires_grad_(False).eval()
