"""What every model is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Wanted = NDArray[np.bool_]  # which entries of a table to compute
Side = Literal["before", "after"]


@dataclass(frozen=True)
class Span:
    """A run of words as the model should read them (`-LRB-` is already a bracket)."""

    words: tuple[str, ...] = ()
    space_before: tuple[bool, ...] = ()

    def __len__(self) -> int:
        return len(self.words)


@dataclass(frozen=True)
class Passage:
    """The sentence to score, with everything else that its scores depend on."""

    sentence: Span
    left: Span = Span()
    right: Span = Span()
    tags: tuple[str, ...] = ()  # only for POS-CPMI
    # These two only for the words' probabilities under a left-to-right transformer.
    boundaries: bool = False  # the table's `boundaries` are wanted too
    opened: bool = True  # by a start token. Without one, the first piece is given and costs nothing

    @property
    def reads_end(self) -> bool:
        """Whether the model is also asked what follows the last word."""
        return self.boundaries or not self.opened


@dataclass(frozen=True)
class Parse:
    """A supervised parser's answer, in the columns of `Sentence`."""

    heads: tuple[int, ...]
    labels: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """The one expensive thing, `values[target, hidden]`, with NaN where nothing is computed yet.

    For a language model or a probe an entry is log p(target | hidden is hidden too), and the diagonal
    is log p(target) with nothing else hidden. Other models store their score itself, and 0 on the diagonal.
    """

    values: NDArray[np.float32]
    # One row a piece: (word, start, end), as offsets into the joined words, so that no text is stored.
    pieces: NDArray[np.int32] = field(default_factory=lambda: np.zeros((0, 3), np.int32))
    unknown: tuple[int, ...] = ()  # words that are, or hold a piece that is, outside the vocabulary
    parse: Parse | None = None
    rounded: NDArray[np.bool_] | None = None  # the entries from 8-bit arithmetic, if it had a part
    # For a score of one layer: the `values` of all layers, from the same passes. The cache files each apart.
    layers: NDArray[np.float32] | None = None
    # log p(a boundary) before each word and after the last, or 0 where the text has none there.
    boundaries: NDArray[np.float32] | None = None


class Scorer(Protocol):
    def fill(self, passage: Passage, wanted: Wanted) -> Iterator[ScoreTable]:
        """Yield ever fuller tables; the last holds every `wanted` entry, and may hold more.

        The caller pauses or cancels the work by not asking for the next table.
        """
        ...


class Draft(Protocol):
    """One passage's table in the making."""

    batches: float  # how many it would fill on its own

    def table(self) -> ScoreTable: ...


@runtime_checkable
class BatchingScorer(Protocol):
    """A scorer whose batches can span sentences."""

    def draft(self, passage: Passage, wanted: Wanted) -> Draft: ...

    def advance(self, drafts: Sequence[Any]) -> Iterator[list[int]]:
        """Fill all the drafts. After each batch, yield the places in `drafts` of those that have grown."""
        ...
