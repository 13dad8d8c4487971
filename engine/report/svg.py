"""The one SVG writer, for pages, files and notebooks. All text passes through `xml_text`.

Colours are attributes, which any editor reads; the page restyles them by class for its dark theme.
"""

from engine.report import palette
from engine.report.diagram import Arc, Diagram, Kind, Tier, levels
from engine.report.fonts import as_png
from engine.report.layout import (
    BOX_MARGIN,
    END_GAP,
    LABEL_SIZE,
    SMALLEST_TEXT,
    WORD_SIZE,
    end_offsets,
    is_right_to_left,
    text_width,
    word_centres,
)
from engine.report.text import visible, xml_text

FONTS = "Helvetica, Arial, 'Liberation Sans', 'Noto Sans', 'DejaVu Sans', sans-serif"
MARGIN, TITLE_ROW, WORD_ROW, LEVEL, TITLE_SIZE = 12, 22, 32, 19, 13
FIRST_LEVEL_EXTRA, ROOMY_LEVELS, DIAGRAM_GAP, NOTE_ROW = 6, 7, 20, 16
LONG_WORD = 16  # from this many letters on, an estimate could be off by more than the gap between words
PNG_ZOOM, PNG_MAX_WIDTH, SCREEN_PIXELS_AN_INCH = 3, 12000, 96
COLOURS = {
    Kind.PLAIN: palette.INK,
    Kind.FAINT: palette.GREY,
    Kind.MATCH: palette.MATCH,
    Kind.MISS: palette.MISS,
}
_DASHES = {Kind.MISS: ' stroke-dasharray="6 4"', Kind.FAINT: ' stroke-dasharray="2 2.5"'}


def to_svg(*diagrams: Diagram) -> str:
    """Several diagrams stand one under another."""
    drawings = [_Drawing(diagram) for diagram in diagrams]
    parts, y = [], 4.0 - DIAGRAM_GAP
    for drawing in drawings:
        part, y = drawing.svg(y + DIAGRAM_GAP)
        parts.append(part)
    width, height = f"{max(drawing.width for drawing in drawings):.0f}", f"{y + 4:.0f}"
    size = f'width="{width}" height="{height}"'
    label = xml_text(" ".join(diagram.description() for diagram in diagrams))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" '
        f'data-smallest-zoom="{SMALLEST_TEXT / LABEL_SIZE + 0.005:.2f}" role="img" aria-label="{label}" '
        f'font-family="{FONTS}" color="{palette.INK}"><rect class="paper" {size} fill="{palette.PAPER}"/>'
        f"{''.join(parts)}</svg>\n"
    )


def to_png(*diagrams: Diagram) -> bytes:
    zoom = min(PNG_ZOOM, PNG_MAX_WIDTH / max(_Drawing(diagram).width for diagram in diagrams))
    return as_png(to_svg(*diagrams), zoom * SCREEN_PIXELS_AN_INCH)


class _Drawing:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        centres, line_width = word_centres(diagram)
        tiers = [tier for tier in (diagram.above, *diagram.below) if tier]
        self.width = max([line_width, *(_title(tier, 0)[1] for tier in tiers)]) + 2 * MARGIN
        self.direction = -1 if is_right_to_left(diagram.words) else 1
        self.centres = [self.width / 2 + self.direction * (centre - line_width / 2) for centre in centres]

    def svg(self, y: float) -> tuple[str, float]:
        """The diagram from `y` down, and where it ends."""
        diagram, parts = self.diagram, []
        if diagram.above:
            parts.append(_title(diagram.above, y)[0])
            y += TITLE_ROW + _height(diagram.above)
            parts.append(self._tier(diagram.above, "above", y, -1))
        parts.append(self._words(y))
        y += WORD_ROW
        for number, tier in enumerate(diagram.below):
            if number:
                parts.append(self._words(y + 8))
                y += 8 + WORD_ROW
            if tier.notes:
                parts.append(self._notes(tier, y))
                y += NOTE_ROW
            parts.append(self._tier(tier, f"below-{number}", y, 1))
            y += _height(tier)
            parts.append(_title(tier, y)[0])
            y += TITLE_ROW
        return "".join(parts), y

    def _words(self, top: float) -> str:
        parts = []
        for index, word in enumerate(map(visible, self.diagram.words)):
            x, width = self.centres[index], text_width(word, WORD_SIZE)
            fitted = (
                f' textLength="{width:.0f}" lengthAdjust="spacingAndGlyphs"' if len(word) >= LONG_WORD else ""
            )
            skipped = f' punctuation" color="{palette.GREY}' if self.diagram.punctuation[index] else ""
            parts.append(
                f'<g class="word{skipped}" data-word="{index}">'
                f'<rect x="{x - width / 2 - 5:.1f}" y="{top + 3:.1f}" '
                f'width="{width + 10:.1f}" height="{WORD_ROW - 6}" rx="5" fill="none"/>'
                f'<text x="{x:.1f}" y="{top + 22:.1f}" font-size="{WORD_SIZE}" text-anchor="middle" '
                f'style="unicode-bidi:plaintext" fill="currentColor"{fitted}>{xml_text(word)}</text></g>'
            )
        return "".join(parts)

    def _notes(self, tier: Tier, top: float) -> str:
        style = f'y="{top + 9:.1f}" font-size="{LABEL_SIZE}" text-anchor="middle" fill="currentColor"'
        places = zip(self.centres, map(xml_text, tier.notes), strict=True)
        texts = "".join(f'<text x="{x:.1f}" {style}>{note}</text>' for x, note in places)
        return f'<g class="notes">{texts}</g>'

    def _tier(self, tier: Tier, name: str, base: float, outward: int) -> str:
        ends = {pair: self.centres[pair[0]] + self.direction * dx for pair, dx in end_offsets(tier).items()}
        parts = []
        for root in tier.roots:
            x, top = ends[root, root], base + outward * (_height(tier) - LABEL_SIZE)
            parts.append(
                f'<g class="root">'
                f'<path d="M{x:.1f} {top:.1f}V{base + outward * 5:.1f}" stroke="currentColor"/>'
                f"{_arrow(x, base, outward)}{_label('root', x, top + outward * 4)}</g>"
            )
        for word in tier.headless:
            x, width = self.centres[word], text_width(visible(self.diagram.words[word]), WORD_SIZE) + 10
            parts.append(
                f'<rect class="headless {Kind.MISS}" color="{palette.MISS}" x="{x - width / 2:.1f}" '
                f'y="{base + 3:.1f}" width="{width:.1f}" height="{WORD_ROW - 6}" rx="5" '
                f"{_stroke(Kind.MISS, 0.3)}/>"
            )
        step = _level_step(tier)
        # The highest first, so that no line is drawn over a lower arc's label.
        for level, arc in sorted(zip(levels(tier.arcs), tier.arcs, strict=True), key=lambda pair: -pair[0]):
            start, end = ends[arc.start, arc.end], ends[arc.end, arc.start]
            parts.append(
                self._arc(
                    tier, arc, (start, end), base, outward * (LEVEL + (level - 1) * step + FIRST_LEVEL_EXTRA)
                )
            )
        return f'<g class="tier" data-tier="{name}">{"".join(parts)}</g>'

    def _arc(self, tier: Tier, arc: Arc, ends: tuple[float, float], base: float, rise: float) -> str:
        (start, end), top, outward = ends, base + rise, 1 if rise > 0 else -1
        across = min(abs(end - start) / 2, 18) * (1 if end > start else -1)
        shoulder = top - outward * min(abs(rise) - 7, 22)
        path = (
            f"M{start:.1f} {base:.1f}V{shoulder:.1f}Q{start:.1f} {top:.1f} {start + across:.1f} {top:.1f}"
            f"H{end - across:.1f}Q{end:.1f} {top:.1f} {end:.1f} {shoulder:.1f}"
            f"V{base + outward * 5 * tier.directed:.1f}"
        )
        kind, opacity = (f"{arc.kind} highlighted", 0.55) if arc.highlighted else (arc.kind, 0.0)
        glow = f'stroke="{palette.HIGHLIGHT}" stroke-opacity="{opacity}" stroke-width="10"'
        return (
            f'<g class="arc {kind}" color="{COLOURS[arc.kind]}" '
            f'data-low="{arc.edge[0]}" data-high="{arc.edge[1]}">'
            f"<title>{xml_text(self.diagram.describe(tier, arc))}</title>"
            f'<path class="glow" d="{path}" fill="none" {glow}/>'
            f'<path class="line" d="{path}" {_stroke(arc.kind, arc.weight)}/>'
            f"{_arrow(end, base, outward) if tier.directed else ''}"
            f"{_label(arc.label, (start + end) / 2, top, arc.is_boxed)}</g>"
        )


def _level_step(tier: Tier) -> float:
    """A deep tree is drawn tighter, as far as its labels allow."""
    tightest = LABEL_SIZE + 1 if any(arc.label for arc in tier.arcs) else END_GAP
    return max(tightest, min(LEVEL, ROOMY_LEVELS * LEVEL / max(levels(tier.arcs), default=1)))


def _height(tier: Tier) -> float:
    depth = max(levels(tier.arcs), default=0)
    arcs = LEVEL + (depth - 1) * _level_step(tier)
    return arcs + 0.6 * LEVEL * bool(tier.roots) + FIRST_LEVEL_EXTRA + LABEL_SIZE


def _stroke(kind: Kind, weight: float) -> str:
    return f'fill="none" stroke="currentColor" stroke-width="{0.9 + 2.3 * weight:.2f}"{_DASHES.get(kind, "")}'


def _arrow(x: float, base: float, outward: int) -> str:
    return f'<path d="M{x:.1f} {base:.1f}l-3.6 {outward * 7.5}h7.2z" fill="currentColor"/>'


def _label(text: str, x: float, y: float, boxed: bool = False) -> str:
    if not text:
        return ""
    width = text_width(text, LABEL_SIZE) + 4 + (BOX_MARGIN if boxed else 0)
    outline = ' stroke="currentColor" stroke-width="0.8"' if boxed else ""
    return (
        f'<rect class="paper" x="{x - width / 2:.1f}" y="{y - 7:.1f}" width="{width:.1f}" height="14" rx="4" '
        f'fill="{palette.PAPER}"{outline}/><text x="{x:.1f}" y="{y + 4:.1f}" font-size="{LABEL_SIZE}" '
        f'text-anchor="middle" fill="currentColor">{xml_text(text)}</text>'
    )


def _title(tier: Tier, top: float) -> tuple[str, float]:
    """A tier's title and key, and their width."""
    x, y, parts = float(MARGIN), top + 15, []
    if tier.colour:
        parts.append(f'<circle cx="{x + 5}" cy="{y - 4.5:.1f}" r="5" fill="{xml_text(tier.colour)}"/>')
        x += 16
    text = f'y="{y:.1f}" font-size="{TITLE_SIZE}" fill="currentColor"'
    parts.append(f'<text x="{x}" {text} font-weight="bold">{xml_text(tier.title)}</text>')
    x += 1.06 * text_width(tier.title, TITLE_SIZE)
    for kind, meaning in tier.key:
        parts.append(
            f'<g class="{kind}" color="{COLOURS[kind]}"><path d="M{x + 14:.1f} {y - 4:.1f}h26" '
            f'{_stroke(kind, 0.4)}/><text x="{x + 45:.1f}" {text}>{xml_text(meaning)}</text></g>'
        )
        x += 45 + text_width(meaning, TITLE_SIZE)
    return f'<g class="title">{"".join(parts)}</g>', x - MARGIN
