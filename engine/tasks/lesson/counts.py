"""PMI the old way, by counting, in a text small enough to check by hand."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from engine.paths import ASSETS

LESSON_FILES = ASSETS / "lesson"
STORY_WORDS = ("tea", "cat", "rain", "bread")
PARTNERS = 6


@dataclass(frozen=True)
class Partner:
    """A word that shares lines with the chosen one."""

    word: str
    together: int  # lines with both
    expected: float  # the same, if each word fell on its lines regardless of the other

    @property
    def ratio(self) -> float:
        return self.together / self.expected

    @property
    def pmi(self) -> float:
        return math.log(self.ratio)


@cache
def story() -> tuple[str, ...]:
    return tuple((LESSON_FILES / "story.txt").read_text(encoding="utf-8").splitlines())


def words_in(line: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w+", line.lower())))


def line_counts(lines: Sequence[str]) -> Counter[str]:
    return Counter(word for line in lines for word in words_in(line))


def partners(word: str, lines: Sequence[str]) -> list[Partner]:
    """Its most frequent companions, in that order. Rarer ones would get a high PMI by luck."""
    alone = line_counts(lines)
    beside = line_counts([line for line in lines if word in words_in(line)])
    del beside[word]
    commonest = sorted(beside, key=lambda other: (-beside[other], -alone[other], other))[:PARTNERS]
    return [Partner(other, beside[other], alone[word] * alone[other] / len(lines)) for other in commonest]
