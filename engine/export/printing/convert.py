"""From SVG to PDF and PNG, with this computer's fonts. Typst embeds them, and needs no network."""

import re
from collections.abc import Callable
from functools import cache
from html import unescape
from typing import TYPE_CHECKING

from engine.errors import CpmiError
from engine.export.printing.page import COLUMN_CM
from engine.export.text import xml_text

if TYPE_CHECKING:
    import plotly.graph_objects as go
    import typst

PIXELS_AN_INCH = 600
_DOCUMENT = b'#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg), format: "svg")'
_TEXT = re.compile(r"<text\b[^>]*>([^<]*)")


def as_pdf(svg: str) -> bytes:
    if (pdf := _pdf(svg)) is None:
        words = dict.fromkeys(word for text in _TEXT.findall(svg) for word in unescape(text).split())
        word = next((word for word in words if not word.isascii() and _pdf(_alone(word)) is None), None)
        what = f"“{word}” ({' '.join(f'U+{ord(letter):04X}' for letter in word[:4])})" if word else "a label"
        raise CpmiError(
            f"No font on this computer has the letters of {what}. Install one that does, such as a Noto "
            "font, and start again; or save the figure as SVG."
        )
    return pdf


def as_png(svg: str) -> bytes:
    import typst

    require_fonts(svg)
    return typst.compile(
        _DOCUMENT, sys_inputs={"svg": svg}, font_paths=_fonts(), format="png", ppi=PIXELS_AN_INCH
    )  # type: ignore[return-value]


def require_fonts(svg: str) -> None:
    """A picture would show a box for a letter that no font has, and say nothing."""
    if any(ord(letter) > 0xFF and letter != "−" for text in _TEXT.findall(svg) for letter in text):
        as_pdf(svg)


CONVERTERS: dict[str, Callable[[str], bytes]] = {"pdf": as_pdf, "svg": str.encode, "png": as_png}
MEDIA_TYPES = {"pdf": "application/pdf", "svg": "image/svg+xml", "png": "image/png"}


def chart_file(chart: "go.Figure", kind: str, width_cm: float = COLUMN_CM) -> bytes:
    from engine.export.printing.chart import printed_chart  # matplotlib is slow to import

    return CONVERTERS[kind](printed_chart(chart, width_cm))


def _pdf(svg: str) -> bytes | None:
    """None if a letter is missing, which PDF/A forbids. macOS has a font of boxes for every letter."""
    import typst

    try:
        pdf = typst.compile(
            _DOCUMENT, sys_inputs={"svg": svg}, font_paths=_fonts(), pdf_standards=["a-2b"], timestamp=0
        )
    except typst.TypstError:
        return None
    return pdf if isinstance(pdf, bytes) and b"+LastResort" not in pdf else None


def _alone(word: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="99" height="20"><text>{xml_text(word)}</text></svg>'
    )


@cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts()
