"""From SVG to PDF and PNG, with this computer's fonts. Typst embeds them, and needs no network."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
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
_LATIN = re.compile("[ -~¡-ž–—‘’“”…−]*")
_NO_FONT = (
    "No font on this computer has the letters of {}. Install one that does, such as a Noto font, and start "
    "again; or save the figure as SVG."
)


def as_pdf(svg: str) -> bytes:
    if (pdf := _pdf(svg)) is None:
        raise CpmiError(missing_font(_words(svg)) or _NO_FONT.format("a label"))
    return pdf


def as_png(svg: str) -> bytes:
    import typst

    require_fonts(svg)
    return typst.compile(
        _DOCUMENT, sys_inputs={"svg": svg}, font_paths=_fonts(), format="png", ppi=PIXELS_AN_INCH
    )  # type: ignore[return-value]


def require_fonts(svg: str) -> None:
    """A picture would show a box for a letter that no font has, and say nothing."""
    if refusal := missing_font(_words(svg)):
        raise CpmiError(refusal)


def missing_font(texts: Iterable[str]) -> str:
    """Why these cannot be set, or nothing. Typst brings fonts for the Latin letters."""
    words = (word for text in texts for word in text.split())
    return _refusal(tuple(dict.fromkeys(word for word in words if not _LATIN.fullmatch(word))))


def chart_texts(chart: "go.Figure") -> list[str]:
    axes = (*chart.select_xaxes(), *chart.select_yaxes())
    texts = [text for axis in axes for text in (axis.title.text, *(axis.ticktext or ()))]
    return [text for text in (*texts, *(trace.name for trace in chart.data)) if text]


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


@lru_cache(maxsize=256)
def _refusal(words: tuple[str, ...]) -> str:
    if not words or _can_set(words):
        return ""
    word = next((word for word in words if not _can_set([word])), words[0])
    letters = [letter for letter in word if not _LATIN.fullmatch(letter)][:4]
    return _NO_FONT.format(f"“{word}” ({' '.join(f'U+{ord(letter):04X}' for letter in letters)})")


def _can_set(words: Iterable[str]) -> bool:
    texts = "".join(f'<text y="15">{xml_text(word)}</text>' for word in words)
    return bool(_pdf(f'<svg xmlns="http://www.w3.org/2000/svg" width="999" height="20">{texts}</svg>'))


def _words(svg: str) -> list[str]:
    return [unescape(text) for text in _TEXT.findall(svg)]


@cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts()
