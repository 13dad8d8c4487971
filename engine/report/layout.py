"""Where a diagram's words and arc ends go. There is no font to ask, so widths are generous estimates."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate

from engine.report.diagram import Diagram, Tier
from engine.report.text import visible

WORD_SIZE, LABEL_SIZE = 18, 12
SMALLEST_TEXT = 11  # pixels; a page may shrink a figure only until its smallest label has this size


@dataclass(frozen=True)
class Spacing:
    word: float  # the size of its type
    label: float
    word_gap: float
    end_gap: float  # between two arcs at one word
    label_margin: float
    box_margin: float
    root: float  # the width of a root's label
    overhangs: bool = False  # a label may reach past its arc, over a word that has no other


ON_SCREEN = Spacing(WORD_SIZE, LABEL_SIZE, word_gap=14, end_gap=7, label_margin=18, box_margin=8, root=28)


def text_width(text: str, size: float) -> float:
    return size * sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if unicodedata.category(character) == "So" else 1.02
    if character in "ijl.,:;'!|’‘ ":
        return 0.27
    if character in "ftrI()[]-/":
        return 0.36
    if character in "mwMW@%—…":
        return 0.9
    return 0.72 if character.isupper() or ord(character) > 0x8FF else 0.57 if character.isascii() else 0.62


def is_right_to_left(words: tuple[str, ...]) -> bool:
    directions = [unicodedata.bidirectional(character) for character in "".join(words)]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def end_offsets(tier: Tier, spacing: Spacing) -> dict[tuple[int, int], float]:
    """(word, partner) → how far from the word's centre their arc ends, so that arcs fan out."""
    partners = defaultdict(list)
    for arc in tier.arcs:
        partners[arc.start].append(arc.end)
        partners[arc.end].append(arc.start)
    for root in tier.roots:
        partners[root].append(root)
    offsets = {}
    for word, others in partners.items():
        others.sort(key=lambda other: ((other > word) - (other < word), -other))
        for place, other in enumerate(others):
            offsets[word, other] = (place - (len(others) - 1) / 2) * spacing.end_gap
    return offsets


def overhangs(diagram: Diagram, tier: Tier, spacing: Spacing) -> list[float]:
    """For each word, how far a label may reach past the arc that ends there."""
    ends = Counter([*tier.roots, *(word for arc in tier.arcs for word in arc.edge)])
    return [
        text_width(visible(text), spacing.word) / 2 if spacing.overhangs and ends[word] == 1 else 0
        for word, text in enumerate(diagram.words)
    ]


def word_centres(diagram: Diagram, spacing: Spacing = ON_SCREEN) -> tuple[list[float], float]:
    """Each word's centre and the whole width, with room for every word, arc end and label."""
    tiers = diagram.tiers
    widths = [text_width(visible(word), spacing.word) for word in diagram.words]
    for word, note in (item for tier in tiers for item in enumerate(tier.notes)):
        widths[word] = max(widths[word], text_width(note, spacing.label))
    offsets = [end_offsets(tier, spacing) for tier in tiers]
    for (word, other), offset in (item for ends in offsets for item in ends.items()):
        widths[word] = max(widths[word], 2 * abs(offset) + (spacing.root if word == other else 0))
    steps = [(widths[word] + widths[word + 1]) / 2 + spacing.word_gap for word in range(len(widths) - 1)]
    for tier, ends in zip(tiers, offsets, strict=True):
        beyond = overhangs(diagram, tier, spacing)
        for arc in sorted(tier.arcs, key=lambda arc: abs(arc.start - arc.end)):
            low, high = arc.edge
            needed = text_width(arc.label, spacing.label) + ends[low, high] - ends[high, low]
            needed += spacing.label_margin + (spacing.box_margin if arc.is_boxed else 0)
            extra = max(0, needed - beyond[low] - beyond[high] - sum(steps[low:high])) / (high - low)
            steps[low:high] = [step + extra for step in steps[low:high]]
    centres = list(accumulate(steps, initial=widths[0] / 2))
    return centres, centres[-1] + widths[-1] / 2
