"""All that is derived from a score table: the matrix, the tree, the pseudo-log-likelihood."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from engine.errors import CpmiError
from engine.models.protocol import ScoreTable, Wanted
from engine.models.spec import EXACT, INT8, ModelSpec, Recipe
from engine.scoring.request import PIECES, Request
from engine.treebank.detect import language_of
from engine.treebank.sentence import ROOT, Edge, Origin, Sentence
from engine.trees.close_calls import close_calls
from engine.trees.decoding import DEFAULT_DECODING, Decoding, Matrix, decode, hung, symmetrized
from engine.trees.ingredients import INGREDIENTS
from engine.trees.ingredients.record import Reading, Words

_MIRRORED = Decoding(symmetrize="lower")
INT8_SLACK = 0.05  # nats by which an entry from 8-bit arithmetic is taken to be off, at most
INGREDIENT_BYTES = 100 * 10**6  # 2,500 sentences of a recipe
LARGEST_TIE = 1e12  # a user's scores may be any size, and sums of them must stay finite


def decoding_for(spec: ModelSpec, decoding: Decoding) -> Decoding:
    """The decoding that applies to this model: options that cannot change its tree are set aside."""
    refusals = spec.refusals()
    if decoding.absolute and spec.forbids_absolute:
        raise CpmiError(f"The absolute value is refused: {refusals['abs']}")
    if "decoder" in refusals:
        return Decoding("eisner" if spec.recipe else "prim", "max")
    return replace(decoding, symmetrize="lower") if spec.left_to_right else decoding


@dataclass(frozen=True, eq=False)
class Scores:
    request: Request
    table: ScoreTable | None = None  # None for a baseline, or where nothing is computed yet
    parts: tuple["Scores", ...] = ()  # for a recipe, those of its models

    @property
    def sentence(self) -> Sentence:
        return self.request.sentence

    @property
    def spec(self) -> ModelSpec:
        return self.request.spec

    @cached_property
    def complete(self) -> bool:
        if self.spec.recipe:
            return all(part.complete for part in self.parts)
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
        if self.parts:
            return next((part.precision for part in self.parts if part.precision != EXACT), EXACT)
        if self.table is not None and self.table.rounded is not None:
            return INT8 if self.table.rounded[self.request.wanted].any() else EXACT
        return self.request.exact.settings.precision if self.spec.source else EXACT

    @property
    def title(self) -> str:
        """The model's, with the precision if that is not float32."""
        return self.spec.title if self.precision == EXACT else f"{self.spec.title} in {self.precision}"

    @property
    def fraction_done(self) -> float:
        if self.parts:
            return sum(part.fraction_done for part in self.parts) / len(self.parts)
        if self.complete or self.table is None:
            return float(self.complete)
        return float(np.mean(~self.missing[self.request.wanted]))

    @property
    def has_pairs(self) -> bool:
        """Whether there is enough for a provisional tree."""
        return bool(np.triu(~np.isnan(self.matrix), 1).any()) and all(part.has_pairs for part in self.parts)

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
        if self.spec.recipe:
            return frozenset((min(arc), max(arc)) for arc in self.arcs.items())
        return decode(self.matrix, self.sentence.scored, decoding_for(self.spec, decoding))

    @property
    def arcs(self) -> dict[int, int]:
        """Dependent → head, as in `Sentence.arcs`. Empty unless the model `is_directed`."""
        from engine.trees.directed import best_heads

        scored = self.sentence.scored
        if self.spec.recipe:
            heads = best_heads(self._mixed).tolist()
            return {word: scored[head] for word, head in zip(scored, heads, strict=True) if head != ROOT}
        if self.table is None or self.table.parse is None:
            return {}
        return hung(self.edges(), self.parsed().root)

    @property
    def ingredients(self) -> Matrix:
        """A recipe's, over the scored words: (terms, dependent, head)."""
        if self.spec.recipe is None:
            raise ValueError(f"{self.spec.name} is no recipe")
        return _ingredients(self, self.spec.recipe)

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
        own = [self.sentence.words[word] for word in self.table.unknown] if self.table else []
        return own + [word for part in self.parts for word in part.unknown_words]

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

    @cached_property
    def _mixed(self) -> Matrix:
        weights = self.spec.recipe.weights if self.spec.recipe else ()
        return np.einsum("t,tdh->dh", weights, self.ingredients)

    def _all_scores(self) -> Matrix:
        size = len(self.sentence)
        if self.spec.recipe:
            matrix, scored = np.full((size, size), np.nan), np.array(self.sentence.scored, np.int64)
            matrix[scored[:, None], scored] = self._mixed
            np.fill_diagonal(matrix, 0)
            return matrix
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


def _ingredients_key(scores: Scores, recipe: Recipe) -> Hashable:
    sentence, tables = scores.sentence, ((part.spec.score.name, part.table) for part in scores.parts)
    return recipe.ingredients, sentence.words, sentence.punctuation, scores.request.language, *tables


# Kept, so that new weights cost only a sum.
@cached(LRUCache(INGREDIENT_BYTES, lambda stack: stack.nbytes + 1000), _ingredients_key, threading.Lock())
def _ingredients(scores: Scores, recipe: Recipe) -> Matrix:
    words = Words(scores.sentence, scores.request.language or language_of(scores.sentence.text))
    readings = [_reading(part, words.places) for part in scores.parts]
    stack = np.empty((len(recipe.terms), *words.distance.shape))
    for layer, (name, model) in zip(stack, recipe.ingredients, strict=True):
        layer[:] = INGREDIENTS[name].compute(words, *([] if model is None else [readings[model]]))
    return stack


def _reading(scores: Scores, places: NDArray[np.int64]) -> Reading:
    """A pair without a score has no tie. CPMI far below 0 is a tie too: one word tells of the other."""
    matrix = np.nan_to_num(scores.matrix[places[:, None], places]).clip(-LARGEST_TIE, LARGEST_TIE)
    both = symmetrized(matrix, Decoding(absolute=scores.spec.predicts_words and scores.spec.score.signed))
    surprisal = -scores.table.values.diagonal()[places] if scores.table else np.zeros(len(places))
    return Reading(np.sign(both) * np.sqrt(np.abs(both)), np.nan_to_num(surprisal))
