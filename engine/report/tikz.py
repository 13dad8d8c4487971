"""A diagram as a LaTeX document for the tikz-dependency package."""

import re
import unicodedata
from itertools import pairwise

from engine.report import palette
from engine.report.diagram import Diagram, Kind, Tier, levels
from engine.report.layout import Spacing, is_right_to_left, word_centres
from engine.report.text import latex_text, visible

_PREAMBLE = rf"""% For a paper, copy the lines from here to the document's start, less its class,
% and the dependency environments.
\documentclass[border=4pt,multi=dependency]{{standalone}}
\usepackage{{iftex}}
\ifPDFTeX
  \usepackage[T1]{{fontenc}}
  \IfFileExists{{lmodern.sty}}{{\usepackage{{lmodern}}}}{{}}
\fi
\usepackage{{tikz-dependency}}
\definecolor{{cpmimatch}}{{HTML}}{{{palette.MATCH[1:].upper()}}}
\definecolor{{cpmimiss}}{{HTML}}{{{palette.MISS[1:].upper()}}}
\definecolor{{cpmichanged}}{{HTML}}{{{palette.HIGHLIGHT[1:].upper()}}}"""
# TeX's own fonts have only Latin letters, and it would leave the others out without a word.
_OTHER_SCRIPTS = r"""\RequireXeTeX
\TeXXeTstate=1 \suppressfontnotfounderror=1 \tracinglostchars=3
\makeatletter
% Each word is set in the first of these fonts that is installed and has its letters.
\def\cpmi@fonts{FONTS}
\def\cpmi@choose#1#2\relax{\@for\cpmi@name:=\cpmi@fonts\do{\iffontchar\font`#1 \else
  \font\cpmi@font="\cpmi@name" at \f@size pt \cpmi@font\fi}}
\DeclareRobustCommand\cpmiscript[1]{{\cpmi@choose#1\relax#1}}
\makeatother"""
# Those of Linux, macOS and Windows that have many scripts.
_SYSTEM_FONTS = (
    *("Noto Serif", "DejaVu Sans", "WenQuanYi Micro Hei", "Arial Unicode MS", "Times New Roman"),
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI", "FreeSerif"),
)
_NOTO_NAMES = {"HIRAGANA": "CJK JP", "KATAKANA": "CJK JP", "HANGUL": "CJK KR", "CJK": "CJK SC"}
_BEYOND_PDFLATEX = re.compile("[^\0-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’‚“”„…‹›€]+")
IN_EMS = Spacing(word=1, label=0.7, word_gap=0.9, end_gap=0, label_margin=1.9, box_margin=0, root=0)
_STYLES = {
    Kind.PLAIN: ("black", "solid"),
    Kind.FAINT: ("gray", "densely dotted"),
    Kind.MATCH: ("cpmimatch", "solid"),
    Kind.MISS: ("cpmimiss", "dashed"),
}
LEVEL_EX = 2.8


def to_tikz(*diagrams: Diagram) -> str:
    body = "\n".join(line for diagram in diagrams for line in _pictures(diagram))
    opening = ["% !TeX program = pdflatex", _PREAMBLE]
    if letters := "".join(_BEYOND_PDFLATEX.findall(body)):
        opening = ["% !TeX program = xelatex", _PREAMBLE, _OTHER_SCRIPTS.replace("FONTS", _fonts(letters))]
    return "\n".join([*opening, r"\begin{document}", body, r"\end{document}", ""])


def _fonts(letters: str) -> str:
    """Noto names a font for its script, as Unicode names a letter. Kana make Han characters Japanese."""
    scripts = {unicodedata.name(letter, "LATIN").split()[0] for letter in letters if letter.isalpha()}
    names = [name for script, name in _NOTO_NAMES.items() if script in scripts]
    names += sorted(script.title() for script in scripts - {*_NOTO_NAMES, "LATIN", "GREEK", "CYRILLIC"})
    noto = (f"Noto {style} {name}" for name in dict.fromkeys(names) for style in ("Serif", "Sans"))
    return ",".join([*noto, *_SYSTEM_FONTS])


def _text(text: str) -> str:
    marked = _BEYOND_PDFLATEX.sub(r"\\cpmiscript{\g<0>}", latex_text(text))
    return rf"\mbox{{\beginR {marked}\endR}}" if is_right_to_left((text,)) else marked


def _pictures(diagram: Diagram) -> list[str]:
    """One picture for each tree below the words; the tree above them goes into the first."""
    count = len(diagram.words)
    columns = list(range(count, 0, -1) if is_right_to_left(diagram.words) else range(1, count + 1))
    centres = [centre for _, centre in sorted(zip(columns, word_centres(diagram, IN_EMS)[0], strict=True))]
    # Short words stand apart far enough for the labels between them.
    steps = [rf" \&[{abs(right - left):.2f}em,between origins] " for left, right in pairwise(centres)]
    lines = []
    for number, below in enumerate(diagram.below or (None,)):
        lines += [r"\begin{dependency}", r"  \begin{deptext}"]
        for row in filter(None, ([visible(word) for word in diagram.words], below.notes if below else ())):
            cells = (_text(text) for _, text in sorted(zip(columns, row, strict=True)))
            lines.append("    " + "".join(map(str.__add__, cells, [*steps, r" \\"])))
        lines.append(r"  \end{deptext}")
        if diagram.above and number == 0:
            lines += _tier(diagram.above, columns, "above")
        if below:
            lines += _tier(below, columns, "below")
        lines.append(r"\end{dependency}")
    return lines


def _tier(tier: Tier, columns: list[int], side: str) -> list[str]:
    heights = levels(tier.arcs)
    lines = []
    for root in tier.roots:
        height = (max(heights, default=0) + 1) * LEVEL_EX
        lines.append(rf"  \deproot[edge {side}, edge height={height:.1f}ex]{{{columns[root]}}}{{root}}")
    for arc, level in zip(tier.arcs, heights, strict=True):
        colour, dashes = _STYLES[arc.kind]
        line = f"{colour}, {dashes}, line width={0.3 + 1.1 * arc.weight:.2f}pt" + (
            "" if tier.directed else ", -"
        )
        if arc.highlighted:
            line += ", preaction={draw=cpmichanged!55, solid, -, line width=4pt}"
        box = colour if arc.is_boxed else "none"
        label = f"label style={{draw={box}, solid, text={colour}}}" if arc.label else "hide label"
        options = f"edge {side}, edge height={level * LEVEL_EX:.1f}ex, edge style={{{line}}}, {label}"
        text = _text(arc.label)
        lines.append(rf"  \depedge[{options}]{{{columns[arc.start]}}}{{{columns[arc.end]}}}{{{text}}}")
    return lines + _title(tier, side)


def _title(tier: Tier, side: str) -> list[str]:
    """The tier's name and key, in a line on its outer side."""
    anchor, corner = ("south", "north") if side == "above" else ("north", "south")
    place = f"anchor={anchor} west, font=\\small\\bfseries] (key) at (current bounding box.{corner} west)"
    lines = [rf"  \node[{place} {{\strut {_text(' '.join(tier.title.split()))}}};"]
    for kind, meaning in tier.key:
        lines.append(
            rf"  \draw[{', '.join(_STYLES[kind])}, line width=0.7pt] (key.east) ++(0.6em, 0) -- ++(1.8em, 0) "
            rf"node[anchor=west, font=\small] (key) {{\strut {_text(meaning)}}};"
        )
    return lines
