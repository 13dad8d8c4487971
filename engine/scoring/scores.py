"""All that is derived from a score table: the matrix, the tree, the pseudo-log-likelihood."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.errors import CpmiError
from engine.models.protocol import ScoreTable, Wanted
from engine.models.spec import EXACT, INT8, ModelSpec
from engine.scoring.request import PIECES, Request
from engine.treebank.sentence import Edge, Origin, Sentence
from engine.trees.close_calls import close_calls
from engine.trees.decoding import DEFAULT_DECODING, Decoding, Matrix, decode, symmetrized

_MIRRORED = Decoding(symmetrize="lower")
INT8_SLACK = 0.05  # nats by which an entry from 8-bit arithmetic is taken to be off, at most


def decoding_for(spec: ModelSpec, decoding: Decoding) -> Decoding:
    """The decoding that applies to this model: options that cannot change its tree are set aside."""
    refusals = spec.refusals()
    if decoding.absolute and spec.forbids_absolute:
        raise CpmiError(f"The absolute value is refused: {refusals['abs']}")
    if "decoder" in refusals:
        return Decoding("prim", "max")
    return replace(decoding, symmetrize="lower") if spec.left_to_right else decoding


@dataclass(frozen=True, eq=False)
class Scores:
    request: Request
    table: ScoreTable | None = None  # None for a baseline, or where nothing is computed yet

    @property
    def sentence(self) -> Sentence:
        return self.request.sentence

    @property
    def spec(self) -> ModelSpec:
        return self.request.spec

    @cached_property
    def complete(self) -> bool:
        return self.spec.is_baseline or not (self.missing.any() or self.close_calls.any())

    @property
    def missing(self) -> Wanted:
        """The wanted entries that are not computed yet."""
        wanted = self.request.wanted
        if self.table is None:
            return wanted
        missing = wanted & np.isnan(self.table.values)
        return missing | np.diag(wanted.diagonal()) if self.lacks_boundaries else missing

    @property
    def lacks_boundaries(self) -> bool:
        """Where they are wanted. They come from the diagonal's pass, which then has to run again."""
        return self.request.reads_boundaries and (self.table is None or self.table.boundaries is None)

    @cached_property
    def close_calls(self) -> Wanted:
        """The rounded entries that could change the Eisner or the Prim tree of the signed sums."""
        close = np.zeros_like(self.request.wanted)
        if self.table is None or self.table.rounded is None or self.request.entries is not None:
            return close
        values, score = self.table.values.astype(np.float64), self.spec.score.matrix
        slack = np.abs(score(values + INT8_SLACK * self.table.rounded) - score(values))
        scored = np.ix_(self.sentence.scored, self.sentence.scored)
        close[scored] = close_calls(self.pair_scores()[scored], (slack + slack.T)[scored])
        return close & self.table.rounded

    @property
    def precision(self) -> str:
        """That of its numbers, which may be better than what was asked for."""
        if self.table is not None and self.table.rounded is not None:
            return INT8 if self.table.rounded[self.request.wanted].any() else EXACT
        return self.request.exact.settings.precision if self.spec.source else EXACT

    @property
    def title(self) -> str:
        """The model's, with the precision if that is not float32."""
        return self.spec.title if self.precision == EXACT else f"{self.spec.title} in {self.precision}"

    @property
    def fraction_done(self) -> float:
        if self.complete or self.table is None:
            return float(self.complete)
        return float(np.mean(~self.missing[self.request.wanted]))

    @property
    def has_pairs(self) -> bool:
        """Whether there is enough for a provisional tree."""
        return bool(np.triu(~np.isnan(self.matrix), 1).any())

    @cached_property
    def matrix(self) -> Matrix:
        """`matrix[target, hidden]`, NaN where a pair is skipped or not computed yet."""
        matrix = self._all_scores()
        if self.spec.left_to_right:
            matrix = symmetrized(matrix, _MIRRORED)
        return np.where(self.request.shown & np.isfinite(matrix), matrix, np.nan)

    def pair_scores(self, decoding: Decoding = DEFAULT_DECODING) -> Matrix:
        """The symmetric matrix that the tree is decoded from."""
        return symmetrized(self.matrix, decoding_for(self.spec, decoding))

    def edges(self, decoding: Decoding = DEFAULT_DECODING) -> frozenset[Edge]:
        if self._own_edges is not None:
            return self._own_edges
        return decode(self.matrix, self.sentence.scored, decoding_for(self.spec, decoding))

    @property
    def pseudo_log_likelihood(self) -> float | None:
        """Over all words, punctuation included. For a left-to-right model it is the log-likelihood."""
        if self.table is None or not self.spec.predicts_words:
            return None
        total = float(self.table.values.trace(dtype=np.float64))
        return None if np.isnan(total) else total

    @property
    def surprisal(self) -> NDArray[np.float64]:
        """Of each word, with the probability of its own ending, unless the request asks for its pieces'.

        It is NaN where it is not computed, which a request for `WORDS` sees to.
        """
        table, unknown = self.table, np.full(len(self.sentence), np.nan)
        if table is None or not self.spec.predicts_words:
            return unknown
        plain = 0 - table.values.diagonal().astype(np.float64)
        if self.request.surprisal == PIECES or not self.spec.predicts_boundaries:
            return plain
        return unknown if table.boundaries is None else plain - np.diff(table.boundaries.astype(np.float64))

    @property
    def unknown_words(self) -> list[str]:
        return [self.sentence.words[word] for word in self.table.unknown] if self.table else []

    def pieces(self, word: int) -> list[str]:
        """The pieces that the model cut this word into."""
        words = self.request.passage.sentence.words
        if self.table is None or not len(self.table.pieces):
            return [words[word]]
        joined = "".join(words)
        return [joined[start:end] for owner, start, end in self.table.pieces.tolist() if owner == word]

    def parsed(self) -> Sentence:
        """The sentence with a parser's tree and tags in place of its own."""
        if self.table is None or self.table.parse is None:
            raise ValueError(f"{self.spec.name} has given no parse")
        return replace(self.sentence, origin=Origin.PREDICTED, **vars(self.table.parse))

    @cached_property
    def _own_edges(self) -> frozenset[Edge] | None:
        tree = self.spec.family.tree
        return tree(self.sentence, self.request.settings.seed) if tree else None

    def _all_scores(self) -> Matrix:
        size = len(self.sentence)
        if self._own_edges is not None:
            matrix = np.zeros((size, size))
            for low, high in self._own_edges:
                matrix[low, high] = matrix[high, low] = 1
            return matrix
        if self.spec.family.matrix:
            return self.spec.family.matrix(self.sentence, self.request.settings.seed)
        if self.table is None:
            return np.full((size, size), np.nan)
        return self.spec.score.matrix(self.table.values.astype(np.float64))
