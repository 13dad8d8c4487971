"""Regions. However a file gives them, they become marks, so that all that follows knows one form."""

import re
from collections.abc import Iterable, Sequence

import regex

from engine.errors import CpmiError
from engine.tasks.marks import Marked, literal

_ATTACHED = r"(?:[,.;:!?)]+(?!\w)|['’]s\b|n['’]t\b)"  # to the word before it
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\u30fc\uff00-\uffef]{2}")


def as_marks(regions: Iterable[str]) -> str:
    """Spaced as the text would be written.

    >>> as_marks(["When she left", "", ",", " it rained"])
    '[When she left][][,] [it rained]'
    """
    text, last = "", ""
    for region in map(str.strip, regions):
        is_attached = (
            not (text and region) or re.match(_ATTACHED, region) or _UNSPACED.match(last + region[0])
        )
        escaped = re.sub(r"(?<!\\)=", r"\\=", region)
        text += f"[{escaped}]" if is_attached else f" [{escaped}]"
        last = region[-1:] or last
    return text


def separated(text: str, separator: str) -> str:
    regions = re.split(rf"(?<!\\){re.escape(separator)}", text)
    return as_marks(region.replace(f"\\{separator}", literal(separator)) for region in regions)


def closed_up(text: str) -> str:
    """Suites are written for tokenizers, as in `the room .`"""
    return re.sub(rf"(?<=\S) (?={_ATTACHED})", "", text)


def spaced_apart(text: str) -> str:
    """As SyntaxGym's runner had it: a space before every later region, even a comma."""
    return re.sub(r"(?<=[^\s\\])\[", " [", text)


def region_names(marked: Sequence[Marked]) -> tuple[str, ...]:
    """A region that no sentence names goes by its number, and two that share a name get theirs added."""
    given = {place: name for each in marked for place, name in enumerate(each.names) if name}
    names = [given.get(place, str(place + 1)) for place in range(max(len(each.marks) for each in marked))]
    return tuple(f"{name} {n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1))


def place_of(region: str, names: Sequence[str]) -> int:
    """From its number, which counts from 1, or its name."""
    for known in ([str(place + 1) for place in range(len(names))], names):
        if region in known:
            return known.index(region)
    have = f"the regions are {', '.join(names)[:120]}" if names else "the sentences have no regions"
    raise CpmiError(f"There is no region {region[:40]!r}; {have}.")
