"""Dropout with one mask for a whole sentence (Gal and Ghahramani 2016)."""

from torch import Tensor, nn


class SentenceDropout(nn.Dropout):
    """Drops the same features at every word of (sentences, words, features)."""

    def forward(self, vectors: Tensor) -> Tensor:
        if not self.training:
            return vectors
        return vectors * super().forward(vectors.new_ones(len(vectors), 1, vectors.shape[-1]))
