"""A sentence with its tree, and a treebank of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from unicodedata import normalize

ROOT = -1
BLANK = "_"
ALL_SPLITS = "all"
PENN_PUNCTUATION = frozenset({"``", "''", ",", ".", ":", "-LRB-", "-RRB-"})
WITHHELD = "every word is _, as in treebanks whose text is licensed apart from their trees"

REWRITTEN_BY = "rewritten_by"

Edge = tuple[int, int]


class Origin(StrEnum):
    """Who made a tree. Every display of a tree says which."""

    GOLD = "gold"
    MODEL_LABELLED = "model-labelled"
    PREDICTED = "predicted"
    EDITED = "edited by you"
    REWRITTEN = "rewritten"  # gold, until a rule changed it or other trees of its file

    @property
    def noun(self) -> str:
        """Only a treebank's trees may be called gold."""
        return "gold" if self is Origin.GOLD else "reference"

    @property
    def rewritten(self) -> "Origin":
        return Origin.REWRITTEN if self is Origin.GOLD else self


@dataclass(frozen=True)
class Sentence:
    """Parallel columns, one entry a word. Change one with `dataclasses.replace`."""

    words: tuple[str, ...]
    space_after: tuple[bool, ...]
    punctuation: tuple[bool, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    heads: tuple[int | None, ...]  # a word's index, ROOT, or None where the file has `_`
    labels: tuple[str, ...]
    sent_id: str = ""
    origin: Origin = Origin.GOLD
    comments: tuple[str, ...] = ()  # whole lines, with their `#`
    # The file's rows in the ten CoNLL-U columns, multiword tokens and empty nodes too, for writing back.
    rows: tuple[tuple[str, ...], ...] = ()
    # A CoNLL-U Plus file's column names, in its order. Its own columns follow the ten in `rows`.
    columns: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.words)

    def comment(self, key: str) -> str | None:
        """The value of the comment `# key = value`."""
        return next((line.partition("=")[2].strip() for line in self.comments if _has_key(line, key)), None)

    def with_comment(self, key: str, value: str) -> "Sentence":
        """An empty value removes the comment."""
        others = tuple(line for line in self.comments if not _has_key(line, key))
        return replace(self, comments=(*others, f"# {key} = {' '.join(value.split())}") if value else others)

    @cached_property
    def scheme(self) -> tuple[str, ...]:
        """The rules that have changed this tree. They are kept in a comment, so files carry them too."""
        return tuple((self.comment(REWRITTEN_BY) or "").split())

    def with_scheme(self, rules: tuple[str, ...]) -> "Sentence":
        if rules == self.scheme:
            return self
        marked = self.with_comment(REWRITTEN_BY, " ".join(rules))
        return replace(marked, origin=self.origin.rewritten) if rules else marked

    @property
    def noun(self) -> str:
        return self.origin.noun

    @cached_property
    def text(self) -> str:
        pairs = zip(self.words, self.space_after, strict=True)
        spelled = "".join(f"{word} " if space else word for word, space in pairs).rstrip(" ")
        return normalize("NFC", self.comment("text") or spelled)

    @cached_property
    def scored(self) -> tuple[int, ...]:
        """The words that trees link: all but punctuation."""
        return tuple(word for word, skipped in enumerate(self.punctuation) if not skipped)

    @cached_property
    def withheld(self) -> bool:
        """Whether it is of a treebank that may not give its text, and has `_` for each word."""
        return len(self) > 1 and set(self.words) == {BLANK}

    @cached_property
    def has_tree(self) -> bool:
        return all(self.heads[word] is not None for word in self.scored) and any(
            head is not None for head in self.heads
        )

    @cached_property
    def arcs(self) -> dict[int, int]:
        """Dependent → head among the scored words. A head that is punctuation gives way to its ancestor."""
        arcs = {}
        for word in self.scored:
            head = self.heads[word]
            while head is not None and head != ROOT and self.punctuation[head]:
                head = self.heads[head]
            if head is not None and head != ROOT:
                arcs[word] = head
        return arcs

    @property
    def root(self) -> int:
        """Its first scored root; failing that, its first scored word."""
        return (*(word for word in self.scored if self.heads[word] == ROOT), *self.scored, 0)[0]

    @cached_property
    def edges(self) -> frozenset[Edge]:
        """The undirected edges that UUAS counts."""
        return frozenset((min(pair), max(pair)) for pair in self.arcs.items())


@dataclass(frozen=True, eq=False)
class Treebank:
    name: str
    sentences: tuple[Sentence, ...]
    origin: Origin = Origin.GOLD
    language: str = ""  # a code such as "en", where the catalogue or the file name tells it
    normalized: bool = False  # whether its words have been respelled as typed text is
    split: str = ""  # train, dev, test or ALL_SPLITS; empty for a lone file

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def title(self) -> str:
        if not self.split:
            return self.name
        return f"{self.name} ({'all splits' if self.split == ALL_SPLITS else f'{self.split} split'})"

    @cached_property
    def is_rewritten(self) -> bool:
        return self.origin is Origin.REWRITTEN or any(sentence.scheme for sentence in self.sentences)

    @property
    def noun(self) -> str:
        return self.origin.noun

    @property
    def provenance(self) -> str:
        """Who made the trees, in a word or three."""
        is_unsaid = self.is_rewritten and self.origin is not Origin.REWRITTEN
        return f"{self.origin}, rewritten" if is_unsaid else self.origin


def origin_of(sentences: Iterable[Sentence]) -> Origin:
    """One tree that is not gold is enough to keep the whole from being called gold."""
    return next((each.origin for each in sentences if each.origin is not Origin.GOLD), Origin.GOLD)


def _has_key(comment: str, key: str) -> bool:
    name, equals, _ = comment.partition("=")
    return bool(equals) and name.lstrip("# ").strip() == key
