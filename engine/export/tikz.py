"""A diagram as a LaTeX document for the tikz-dependency package."""

from engine.export import palette
from engine.export.diagram import Diagram, Kind, Tier, levels
from engine.export.layout import is_right_to_left
from engine.export.text import latex_text, visible

_PREAMBLE = rf"""% Compiles as it is with pdflatex; for scripts other than Latin, use lualatex or
% xelatex with a font that has them. For a paper, copy the packages, the colours and
% the dependency environments.
\documentclass[border=4pt,multi=dependency]{{standalone}}
\usepackage{{iftex}}
\ifPDFTeX
  \usepackage[T1]{{fontenc}}
  \IfFileExists{{lmodern.sty}}{{\usepackage{{lmodern}}}}{{}}
\fi
\usepackage{{tikz-dependency}}
\definecolor{{cpmimatch}}{{HTML}}{{{palette.MATCH[1:].upper()}}}
\definecolor{{cpmimiss}}{{HTML}}{{{palette.MISS[1:].upper()}}}
\definecolor{{cpmichanged}}{{HTML}}{{{palette.HIGHLIGHT[1:].upper()}}}
\begin{{document}}"""
_STYLES = {
    Kind.PLAIN: ("black", "solid"),
    Kind.FAINT: ("gray", "densely dotted"),
    Kind.MATCH: ("cpmimatch", "solid"),
    Kind.MISS: ("cpmimiss", "dashed"),
}
LEVEL_EX = 2.8


def to_tikz(*diagrams: Diagram) -> str:
    pictures = (line for diagram in diagrams for line in _pictures(diagram))
    return "\n".join([_PREAMBLE, *pictures, r"\end{document}", ""])


def _pictures(diagram: Diagram) -> list[str]:
    """One picture for each tree below the words; the tree above them goes into the first."""
    count = len(diagram.words)
    columns = list(range(count, 0, -1) if is_right_to_left(diagram.words) else range(1, count + 1))
    lines = []
    for number, below in enumerate(diagram.below or (None,)):
        lines += [r"\begin{dependency}", r"  \begin{deptext}[column sep=1.2em]"]
        for row in filter(None, ([visible(word) for word in diagram.words], below.notes if below else ())):
            cells = (latex_text(text) for _, text in sorted(zip(columns, row, strict=True)))
            lines.append("    " + r" \& ".join(cells) + r" \\")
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
        text = latex_text(arc.label)
        lines.append(rf"  \depedge[{options}]{{{columns[arc.start]}}}{{{columns[arc.end]}}}{{{text}}}")
    return lines + _title(tier, side)


def _title(tier: Tier, side: str) -> list[str]:
    """The tier's name and key, in a line on its outer side."""
    anchor, corner = ("south", "north") if side == "above" else ("north", "south")
    place = f"anchor={anchor} west, font=\\small\\bfseries] (key) at (current bounding box.{corner} west)"
    lines = [rf"  \node[{place} {{\strut {latex_text(' '.join(tier.title.split()))}}};"]
    for kind, meaning in tier.key:
        lines.append(
            rf"  \draw[{', '.join(_STYLES[kind])}, line width=0.7pt] (key.east) ++(0.6em, 0) -- ++(1.8em, 0) "
            rf"node[anchor=west, font=\small] (key) {{\strut {latex_text(meaning)}}};"
        )
    return lines
