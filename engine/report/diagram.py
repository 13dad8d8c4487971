"""An arc diagram as plain data, for the SVG and TikZ writers."""

from dataclasses import dataclass
from enum import StrEnum

from engine.treebank.sentence import ROOT, Edge, Sentence


class Kind(StrEnum):
    PLAIN = "plain"
    FAINT = "faint"  # a reference arc that the model did not find
    MATCH = "match"  # drawn solid
    MISS = "miss"  # drawn dashed


@dataclass(frozen=True)
class Arc:
    start: int  # the head, if the tier is directed
    end: int
    label: str = ""
    kind: Kind = Kind.PLAIN
    weight: float = 0.3  # drawn as thickness: 0 is a hairline, and 1 a model's strongest arc
    highlighted: bool = False

    @property
    def edge(self) -> Edge:
        return min(self.start, self.end), max(self.start, self.end)

    @property
    def is_boxed(self) -> bool:
        """A bare minus sign would pass for a piece of the line."""
        return self.label.startswith("−")


@dataclass(frozen=True)
class Tier:
    """One tree."""

    title: str
    arcs: tuple[Arc, ...]
    directed: bool = False
    roots: tuple[int, ...] = ()
    headless: tuple[int, ...] = ()  # words that have yet to get a head
    colour: str = ""  # of a dot beside the title
    key: tuple[tuple[Kind, str], ...] = ()  # what each kind of line means
    notes: tuple[str, ...] = ()  # for a tier below the words: none, or one to stand under each word


@dataclass(frozen=True)
class Diagram:
    words: tuple[str, ...]
    punctuation: tuple[bool, ...]
    above: Tier | None = None
    below: tuple[Tier, ...] = ()

    @property
    def tiers(self) -> tuple[Tier, ...]:
        return (self.above, *self.below) if self.above else self.below

    def description(self) -> str:
        """The diagram in words, for those who cannot see it."""
        trees = (
            f"{tier.title}: {', '.join(self.describe(tier, arc) for arc in tier.arcs)}."
            for tier in self.tiers
        )
        notes = (
            f"Under the words: {', '.join(map(' '.join, zip(self.words, tier.notes, strict=True)))}."
            for tier in self.tiers
            if tier.notes
        )
        return " ".join((f"Arc diagram of: {' '.join(self.words)}", *trees, *notes))

    def describe(self, tier: Tier, arc: Arc) -> str:
        notes = ", ".join(filter(None, (arc.label, dict(tier.key).get(arc.kind))))
        link = f"{self.words[arc.start]} {'→' if tier.directed else '–'} {self.words[arc.end]}"
        return f"{link} ({notes})" if notes else link


def tree_tier(
    sentence: Sentence,
    title: str,
    found: frozenset[Edge] | None = None,
    highlighted: frozenset[Edge] = frozenset(),
) -> Tier:
    """A sentence's own tree, without punctuation. Arcs that are not among `found` are faint."""
    arcs = []
    for word, head in sentence.arcs.items():
        edge = min(word, head), max(word, head)
        label = "" if sentence.labels[word] == "_" else sentence.labels[word]
        kind = Kind.PLAIN if found is None or edge in found else Kind.FAINT
        arcs.append(Arc(head, word, label, kind, highlighted=edge in highlighted))
    roots = tuple(word for word in sentence.scored if sentence.heads[word] == ROOT)
    key = () if found is None else ((Kind.PLAIN, "found"), (Kind.FAINT, "not found"))
    return Tier(title, tuple(arcs), directed=True, roots=roots, key=key)


def levels(arcs: tuple[Arc, ...]) -> list[int]:
    """Each arc's height, from 1: just over the shorter arcs that share some of its stretch."""
    heights = [0] * len(arcs)
    skyline = [0] * max((arc.edge[1] for arc in arcs), default=0)  # over the gap after each word
    for index in sorted(range(len(arcs)), key=lambda index: abs(arcs[index].start - arcs[index].end)):
        low, high = arcs[index].edge
        heights[index] = max(skyline[low:high]) + 1
        skyline[low:high] = [heights[index]] * (high - low)
    return heights
