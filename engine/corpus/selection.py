"""Which sentences of a treebank a study looks at."""

from dataclasses import dataclass

import numpy as np

from engine.errors import CpmiError
from engine.treebank.sentence import Treebank


def sentence_id(treebank: Treebank, index: int) -> str:
    """Its `sent_id`, or else its place in the file, from 1."""
    return treebank.sentences[index].sent_id or str(index + 1)


@dataclass(frozen=True)
class Selection:
    """The filters apply in the order of the fields. Lengths count words without punctuation."""

    ids: tuple[str, ...] = ()
    min_words: int | None = None
    max_words: int | None = None
    limit: int | None = None
    sample: int | None = None
    every: int | None = None  # by their places in the file, from the first

    def __post_init__(self) -> None:
        for name in ("min_words", "max_words", "limit", "sample", "every"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise CpmiError(f"{name.replace('_', '-')} must be 1 or more, not {value}.")

    def indices(self, treebank: Treebank, seed: int = 0) -> list[int]:
        """In the file's order."""
        drawn = self.drawn(treebank, seed)
        if stepped := sorted(index for index in drawn if index % (self.every or 1) == 0):
            return stepped
        raise CpmiError(f"Taking one sentence in {self.every} of {treebank.name} leaves none of the chosen.")

    def drawn(self, treebank: Treebank, seed: int = 0) -> list[int]:
        """Before `every`, in the order of the seed's lots. Its first n are the sample of n."""
        named = self._named(treebank)
        lengths = [len(treebank.sentences[index].scored) for index in named]
        fitting = [index for index, length in zip(named, lengths, strict=True) if self._fits(length)]
        if not fitting:
            raise CpmiError(
                f"No sentence of {treebank.name} passes the length filter: they have {min(lengths)} to "
                f"{max(lengths)} words, not counting punctuation."
            )
        lots = np.random.default_rng(seed % 2**64).random(len(treebank)).tolist()
        return sorted(fitting[: self.limit], key=lots.__getitem__)[: self.sample]

    def _fits(self, length: int) -> bool:
        return (self.min_words or 0) <= length <= (self.max_words or length)

    def _named(self, treebank: Treebank) -> list[int]:
        if not self.ids:
            return list(range(len(treebank)))
        known = [sentence_id(treebank, index) for index in range(len(treebank))]
        wanted = set(self.ids)
        if missing := wanted.difference(known):
            first = min(missing, key=self.ids.index)
            raise CpmiError(f"{treebank.name} has no sentence {first!r}; its first is {known[0]!r}.")
        return [index for index, name in enumerate(known) if name in wanted]


EVERYTHING = Selection()
