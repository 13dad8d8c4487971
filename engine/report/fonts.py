"""Setting an SVG's words in this computer's fonts, and saying so where none has a letter."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from html import unescape
from typing import Any

from engine.errors import CpmiError
from engine.extras import missing_extra, require_extra
from engine.report.text import xml_text

_DOCUMENT = b'#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg), format: "svg")'
_TEXT = re.compile(r"<text\b[^>]*>([^<]*)")
_LATIN = re.compile("[ -~¡-ž–—‘’“”…−]*")  # Typst brings fonts for these
_NO_FONT = (
    "No font on this computer has the letters of {}. Install one that does, such as a Noto font, and start "
    "again; or save the figure as SVG."
)


def as_pdf(svg: str) -> bytes:
    require_extra("print")
    if (pdf := _pdf(svg)) is None:
        require_fonts(svg)
        raise CpmiError(_NO_FONT.format("a label"))
    return pdf


def as_png(svg: str, pixels_an_inch: float = 600) -> bytes:
    require_fonts(svg)
    return _typeset(svg, format="png", ppi=pixels_an_inch)


def _typeset(svg: str, **options: Any) -> bytes:
    """Typst embeds the fonts, and needs no network."""
    import typst

    return typst.compile(_DOCUMENT, sys_inputs={"svg": svg}, font_paths=_fonts(), **options)


def require_fonts(svg: str) -> None:
    """A picture would show a box for a letter that no font has, and say nothing."""
    if refusal := missing_font(map(unescape, _TEXT.findall(svg))):
        raise CpmiError(refusal)


def missing_font(texts: Iterable[str]) -> str:
    """Why these cannot be set, or nothing."""
    if absence := missing_extra("print"):
        return absence
    words = (word for text in texts for word in text.split())
    return _refusal(tuple(dict.fromkeys(word for word in words if not _LATIN.fullmatch(word))))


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


def _pdf(svg: str) -> bytes | None:
    """None if a letter is missing, which PDF/A forbids. macOS has a font of boxes for every letter."""
    import typst

    try:
        pdf = _typeset(svg, pdf_standards=["a-2b"], timestamp=0)
    except typst.TypstError:
        return None
    return None if b"+LastResort" in pdf else pdf


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts()
