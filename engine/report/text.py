"""Users' words stay text, whichever program opens the file."""

import html
import re
import unicodedata

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# What a spreadsheet would run as a formula, or turn into a number, a date, a truth value or a missing value.
_SPREADSHEET_READS = re.compile(
    r"[\s]*[=+\-@'].*|[\s$€£(]*[.,]?\d[\d\s.,:/%)e+-]*([ap]m)?|true|false|#[a-z/0]+[!?]?|n/?a|nan|null|none"
    r"|(\d+[-/ ]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?(2)|[-/ ]?\d)[\d\s,/-]*",
    re.IGNORECASE | re.DOTALL,
)
_LATEX = {character: "\\" + character for character in "%$#_{}"} | {
    "&": r"\char38{}",  # tikz-dependency takes `\&` for its column separator
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",  # after a line break, a bare bracket or star would be read as its option
    "]": "{]}",
    "*": "{*}",
    "−": r"\ensuremath{-}",
    "\u2009": r"\,",
    "\u202f": r"\,",
}


def visible(word: str) -> str:
    """A word of invisible characters is shown by their code points."""
    if all(unicodedata.category(character)[0] in "CZ" for character in word):
        return "".join(f"‹U+{ord(character):04X}›" for character in word)
    return word


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def storable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_IN_XML.sub("\ufffd", text)


def xml_text(text: str) -> str:
    return html.escape(storable(text))


def markdown_text(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def plotly_text(text: str) -> str:
    """Plotly reads tags, and `$…$` as mathematics where MathJax is loaded. It does not know `&quot;`."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def from_plotly(text: str) -> str:
    """What Plotly shows for a label."""
    return storable(html.unescape(re.sub("</?[bi]>", "", text.replace("<br>", "\n"))))


def latex_text(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in text)
    return re.sub(r"([-',])(?=\1)", r"\1{}", _NOT_IN_XML.sub("", escaped))  # `--` would become a dash


def csv_cell(text: str) -> str:
    """An apostrophe goes first wherever a spreadsheet would not keep the text. Drop one to get it back."""
    return f"'{text}" if _SPREADSHEET_READS.fullmatch(text) else text
