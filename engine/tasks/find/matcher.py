"""Where a pattern holds. Names are bound one at a time, in many sentences at once."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.corpus.corpus import NO_HEAD, Indices
from engine.errors import CpmiError
from engine.tasks.find.pattern import BEFORE, HEADS, JUST_BEFORE, Block, Pattern, Relation
from engine.tasks.find.words import LABEL, Words

MAX_TRIES = 20_000_000  # of a word for a name
TRIES_AT_ONCE = 100_000  # which bounds the memory
# Parallel columns, a row for each way to bind the names so far. The two keys below can be no one's name.
Bindings = dict[str, Indices]
SENTENCE, ORIGIN = "(sentence)", "(origin)"


def find_pairs(pattern: Pattern, pair: tuple[str, str], words: Words, sentences: Sequence[int]) -> Indices:
    """(pairs, 2): the words that the pair's names stand for, the earlier first. Each pair comes once."""
    budget, size = _Budget(), len(words.head)
    required, *forbidden = (_Binder(block, words, budget) for block in (pattern.required, *pattern.forbidden))
    found = [np.zeros(0, np.int64)]
    for rows in required.matches({SENTENCE: np.array(sentences, np.int64)}):
        for binder in forbidden:
            allowed = np.ones(len(rows[SENTENCE]), bool)
            for extended in binder.matches(rows | {ORIGIN: np.arange(len(allowed))}):
                allowed[extended[ORIGIN]] = False
            rows = _taken(rows, allowed)
        rows = _taken(rows, ~(words.is_anchor[rows[pair[0]]] | words.is_anchor[rows[pair[1]]]))
        first, second = rows[pair[0]], rows[pair[1]]
        found.append(np.unique(np.minimum(first, second) * size + np.maximum(first, second)))
    return np.column_stack(np.divmod(np.unique(np.concatenate(found)), size))


class _Budget:
    def __init__(self) -> None:
        self._spent = 0

    def spend(self, tries: int) -> None:
        self._spent += tries
        if self._spent > MAX_TRIES:
            raise CpmiError(
                f"The search would try more than the limit of {MAX_TRIES:,} words. Tie the pattern's names "
                "together with edges, give them features, or search fewer sentences."
            )


class _Binder:
    """Extends bindings by the names of one block."""

    def __init__(self, block: Block, words: Words, budget: _Budget) -> None:
        self._block, self._words, self._budget = block, words, budget
        self._fits = {name: np.ones(len(words.head), bool) for name in block.names}
        for test in block.conditions:
            self._fits[test.name] &= words.having(test.feature, test.values, test.negated)
        for edge in block.relations:
            if edge.labels:
                self._fits[edge.second] &= words.having(LABEL, edge.labels)
        self._fitting = {name: np.flatnonzero(fits) for name, fits in self._fits.items()}

    def matches(self, rows: Bindings) -> Iterator[Bindings]:
        self._budget.spend(len(rows[SENTENCE]))
        for name in self._block.names:
            if name in rows:
                rows = _taken(rows, self._holds(rows, name))
        return self._extended(rows)

    def _extended(self, rows: Bindings) -> Iterator[Bindings]:
        if not len(rows[SENTENCE]):
            return
        free = [name for name in self._block.names if name not in rows]
        if not free:
            yield rows
            return
        name = min(free, key=lambda name: (not self._ties(rows, name), len(self._fitting[name])))
        pool, starts, counts = self._candidates(rows, name)
        self._budget.spend(int(counts.sum()))
        before = np.cumsum(counts) - counts
        for part in np.split(np.arange(len(counts)), np.flatnonzero(np.diff(before // TRIES_AT_ONCE)) + 1):
            row = np.repeat(part, counts[part])
            word = pool[starts[row] + np.arange(len(row)) + before[part[0]] - before[row]]
            tried = _taken(rows, row) | {name: word}
            yield from self._extended(_taken(tried, self._holds(tried, name)))

    def _ties(self, rows: Bindings, name: str) -> list[Relation]:
        """The relations to bound names that leave this one few candidates."""
        return [
            tie
            for tie in self._block.relations
            if tie.kind != BEFORE
            and name in (tie.first, tie.second)
            and (tie.first in rows or tie.second in rows)
        ]

    def _candidates(self, rows: Bindings, name: str) -> tuple[Indices, Indices, Indices]:
        """A pool of words, and for each row where its own begin there and how many they are."""
        words = self._words
        if not (ties := self._ties(rows, name)):
            pool = self._fitting[name]
            starts, ends = (np.searchsorted(words.sentence[pool], rows[SENTENCE] + end) for end in (0, 1))
            return pool, starts, ends - starts
        tie = ties[0]
        if tie.kind == HEADS and tie.second == name:
            starts, ends = (words.dependents[rows[tie.first] + end] for end in (0, 1))
            return words.by_head, starts, ends - starts
        if tie.kind == HEADS:
            only = words.head[rows[tie.second]]
        else:
            only = rows[tie.first] + 1 if tie.second == name else rows[tie.second] - 1
        exists = (only != NO_HEAD) & (only < len(words.head))
        return only, np.arange(len(only)), exists.astype(np.int64)

    def _holds(self, rows: Bindings, name: str) -> NDArray[np.bool_]:
        """Whether all that the block says of this name is true, as far as the others are bound."""
        word = rows[name]
        holds = self._fits[name][word] & (self._words.sentence[word] == rows[SENTENCE])
        for other in rows.keys() - {name, SENTENCE, ORIGIN}:
            holds &= rows[other] != word
        for tie in self._block.relations:
            if name in (tie.first, tie.second) and tie.first in rows and tie.second in rows:
                first, second = rows[tie.first], rows[tie.second]
                if tie.kind == HEADS:
                    holds &= self._words.head[second] == first
                else:
                    holds &= second == first + 1 if tie.kind == JUST_BEFORE else first < second
        return holds


def _taken(rows: Bindings, which: NDArray) -> Bindings:
    return {name: column[which] for name, column in rows.items()}
