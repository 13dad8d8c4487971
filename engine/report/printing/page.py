"""The measures of the printed page, in points."""

import re

from engine.errors import CpmiError
from engine.report.layout import text_width

COLUMN_CM = 7.7  # ACL's column, one of the narrowest
NARROWEST_CM, WIDEST_CM = 5, 100
POINTS_A_CM = 72 / 2.54
TYPE_SIZE, LINE = 8, 9.5
_ROUNDING = 0.01
_BREAKS = re.compile(r"( ?)(\S+?(?:(?<=\w)-(?=[^\W\d])|(?= |$)))")  # at spaces, and after hyphens in words


def points(width_cm: float) -> float:
    if not NARROWEST_CM <= width_cm <= WIDEST_CM:
        raise CpmiError(f"width is in centimetres, from {NARROWEST_CM} to {WIDEST_CM}, not {width_cm:g}.")
    return width_cm * POINTS_A_CM


def unbroken(text: str) -> list[str]:
    """The pieces between which a line may break."""
    return [piece for _, piece in _BREAKS.findall(" ".join(text.split()))]


def wrapped(text: str, width: float, size: float = TYPE_SIZE) -> list[str]:
    """Lines that fit `width`. Only a word that is too long by itself is cut.

    >>> wrapped("Margin over adjacent", 50)
    ['Margin over', 'adjacent']
    """
    lines: list[str] = []
    for space, word in _BREAKS.findall(" ".join(text.split())):
        if lines and text_width(joined := lines[-1] + space + word, size) <= width + _ROUNDING:
            lines[-1] = joined
            continue
        lines.append("")
        for letter in word:
            if lines[-1] and text_width(lines[-1] + letter, size) > width + _ROUNDING:
                lines.append("")
            lines[-1] += letter
    return lines
