"""Part-of-speech probes on an encoder's last layer: linear, or through an information bottleneck."""

from pathlib import Path

import torch
from torch import Tensor, nn

from engine.models.trained.network_file import load_network
from engine.models.trained.weights_file import WeightsInfo

BOTTLENECK_WIDTH = 128
BETA = 1e-5


class Probe(nn.Module):
    def __init__(self, info: WeightsInfo) -> None:
        super().__init__()
        self.tags = tuple(info.vocabularies["tags"])
        width, bottleneck = info.settings["encoder_width"], info.settings["bottleneck"]
        self.squeeze = nn.Linear(width, 2 * BOTTLENECK_WIDTH) if bottleneck else None
        self.read = nn.Linear(BOTTLENECK_WIDTH if bottleneck else width, len(self.tags))

    def log_probs(self, vectors: Tensor) -> Tensor:
        """(..., features) → (..., tags). The bottleneck is read at its mean, so scores hold no noise."""
        vectors = vectors.to(self.read.weight)
        if self.squeeze is not None:
            vectors = self.squeeze(vectors)[..., :BOTTLENECK_WIDTH]
        return self.read(vectors).log_softmax(-1)

    def loss(self, vectors: Tensor, tags: Tensor) -> Tensor:
        if self.squeeze is None:
            return nn.functional.cross_entropy(self.read(vectors), tags)
        means, log_variances = self.squeeze(vectors).float().chunk(2, -1)
        sample = means + (log_variances / 2).exp() * torch.randn_like(means)
        information = (log_variances.exp() + means**2 - 1 - log_variances).sum(-1).mean() / 2
        return nn.functional.cross_entropy(self.read(sample), tags) + BETA * information


def load_probe(path: Path, device: torch.device) -> Probe:
    return load_network(path, "probe", Probe, device)[1]
