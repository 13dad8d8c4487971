"""The probability that a word ends, after Pimentel and Meister (2024).

A vocabulary that marks the start of a word says that a word is over only by the piece that follows it.
A boundary is any piece that starts with a space, or the end of the text.
"""

from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.models.protocol import Passage
from engine.models.transformer.pieces import SPACE_MARK, PieceSplitter
from engine.models.transformer.reader import SOFTMAX_ROWS, Batch, MaskedReader, log_totals

_SPACES = ("Ġ", SPACE_MARK)  # byte-level BPE's, and SentencePiece's


class Boundaries:
    def __init__(self, splitter: PieceSplitter) -> None:
        tokenizer = splitter.tokenizer
        spelled = "".join(tokenizer.tokenize("a a"))
        marks = [mark for mark in _SPACES if mark in spelled]
        starts = (*marks, " ") if marks else ()
        self._spaced = {token for piece, token in tokenizer.get_vocab().items() if piece.startswith(starts)}
        self._ends = {tokenizer.eos_token_id, *splitter.opening}
        self._kinds = cache(self._kinds_of)

    def read(self, reader: MaskedReader, batch: Batch) -> Tensor:
        """(reads, 3): the log-probability of the read's token, of a boundary, and of an unspaced piece."""
        logits, row = reader.distinct_logits(batch)
        kinds = self._kinds(logits.shape[1], logits.device)
        parts = logits.split(SOFTMAX_ROWS.get(logits.device.type, len(logits)))
        masses = torch.cat([part.float().softmax(-1) @ kinds for part in parts]).log()
        own = logits[row, batch.targets] - log_totals(logits)[row]
        # Nothing predicts the first piece of a text that has no start token.
        return torch.column_stack([own, masses[row]]).where(batch.positions[:, None] > 0, 0).cpu()

    def of(self, passage: Passage, first_token: int, masses: NDArray[np.float64]) -> NDArray[np.float32]:
        """`masses` has the last two columns of `read`, at each word's start and at the end."""
        boundaries = np.where([*passage.sentence.space_before, True], masses[:, 0], 0)
        boundaries[0] = masses[0, 0 if first_token in self._spaced else 1]
        return boundaries.astype(np.float32)

    def _kinds_of(self, size: int, device: torch.device) -> Tensor:
        """Where no piece marks a start, every piece is of both kinds, and so nothing is corrected."""
        ends = self._spaced | self._ends
        kinds = [(token in ends or not self._spaced, token not in self._spaced) for token in range(size)]
        return torch.tensor(kinds, dtype=torch.float32, device=device)
