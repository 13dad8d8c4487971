"""The one SVG writer of arc diagrams, for the screen and for print. All text passes through `xml_text`.

Colours are attributes, which any editor reads; the page restyles them by class for its dark theme.
"""

from engine.report import palette
from engine.report.diagram import Diagram, Kind, Tier
from engine.report.fonts import as_png
from engine.report.layout import LABEL_SIZE, SMALLEST_TEXT, text_width
from engine.report.printing.page import COLUMN_CM, points, wrapped
from engine.report.sheet import PRINT, SCREEN, TIE, TIGHT_PRINT, PlacedArc, PlacedTier, Sheet, Style
from engine.report.text import visible, xml_text

FONTS = "Helvetica, Arial, 'Liberation Sans', 'Noto Sans', 'DejaVu Sans', sans-serif"
ROW_GAP, DOT_ROOM, KEY_ROOM = 8, 16, 45
BOLD = 1.06  # how much wider it is
LONG_WORD = 16  # from this many letters on, an estimate could be off by more than the gap between words
PNG_ZOOM, PNG_MAX_WIDTH, SCREEN_PIXELS_AN_INCH = 3, 12000, 96
COLOURS = {
    Kind.PLAIN: palette.INK,
    Kind.FAINT: palette.GREY,
    Kind.MATCH: palette.MATCH,
    Kind.MISS: palette.MISS,
}
_DASHES = {Kind.MISS: (6, 4), Kind.FAINT: (2, 2.5)}
_CENTRED = ' text-anchor="middle"'


def to_svg(*diagrams: Diagram) -> str:
    """For the screen. Several diagrams stand one under another."""
    zoom = f' data-smallest-zoom="{SMALLEST_TEXT / LABEL_SIZE + 0.005:.2f}"'
    return _document([_on_screen(diagram) for diagram in diagrams], zoom)


def to_png(*diagrams: Diagram) -> bytes:
    zoom = min(PNG_ZOOM, PNG_MAX_WIDTH / max(_on_screen(diagram).width for diagram in diagrams))
    return as_png(to_svg(*diagrams), zoom * SCREEN_PIXELS_AN_INCH)


def printed_diagrams(*diagrams: Diagram, width_cm: float = COLUMN_CM) -> str:
    """A long sentence is set tighter, but never under 8 pt, or breaks into lines."""

    def shortest(diagram: Diagram) -> Sheet:
        sheets = (Sheet(diagram, style, points(width_cm), breaks=True) for style in (PRINT, TIGHT_PRINT))
        return min(sheets, key=lambda sheet: len(sheet.lines))

    return _document([shortest(diagram) for diagram in diagrams])


def svg_file(width: float, height: float, unit: str, description: str, content: str, more: str = "") -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}{unit}" height="{height:g}{unit}" '
        f'viewBox="0 0 {width:g} {height:g}"{more} role="img" aria-label="{xml_text(description)}" '
        f'font-family="{FONTS}" color="{palette.INK}">{content}</svg>\n'
    )


def svg_text(text: str, x: float, y: float, size: float, more: str = "", fill: str = "currentColor") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{fill}"{more}>{xml_text(text)}</text>'


def _on_screen(diagram: Diagram) -> Sheet:
    titles = (
        DOT_ROOM * bool(tier.colour)
        + text_width(tier.title, BOLD * SCREEN.title)
        + sum(_key_widths(tier, SCREEN))
        for tier in diagram.tiers
    )
    return Sheet(diagram, SCREEN, max(titles, default=0) + 2 * SCREEN.margin + 1, breaks=False)


def _key_widths(tier: Tier, style: Style) -> list[float]:
    return [KEY_ROOM * style.pen + text_width(meaning, style.title) for _, meaning in tier.key]


def _document(sheets: list[Sheet], more: str = "") -> str:
    style, parts = sheets[0].style, []
    y = (padding := 4 * style.pen) - style.gap
    for sheet in sheets:
        pen = _Pen(sheet, y + style.gap)
        parts.append(pen.draw())
        y = pen.y
    width, height = (
        round(size, 1 if style.unit else 0) for size in (max(each.width for each in sheets), y + padding)
    )
    paper = f'<rect class="paper" width="{width:g}" height="{height:g}" fill="{palette.PAPER}"/>'
    description = " ".join(sheet.diagram.description() for sheet in sheets)
    return svg_file(width, height, style.unit, description, paper + "".join(parts), more)


class _Pen:
    """It moves down a sheet from `y`, a row at a time."""

    def __init__(self, sheet: Sheet, y: float) -> None:
        self.sheet, self.diagram, self.style, self.y = sheet, sheet.diagram, sheet.style, y
        self.is_on_screen = sheet.style is SCREEN

    def draw(self) -> str:
        """Each model has its own copy of the words."""
        above = self.diagram.above
        parts = [self._title(above)] if above else []
        for number, below in enumerate(self.diagram.below or (None,)):
            for line in self.sheet.lines:
                self.y += ROW_GAP if number or line.start else 0
                if above and not number:
                    parts.append(self._tier(above, "above", line, -1))
                parts.append(self._words(line))
                if below:
                    parts += self._notes(below, line), self._tier(below, f"below-{number}", line, 1)
            if below:
                parts.append(self._title(below))
        return "".join(parts)

    def _words(self, line: range) -> str:
        size, parts = self.style.spacing.word, []
        for word in line:
            text, more = visible(self.diagram.words[word]), f'{_CENTRED} style="unicode-bidi:plaintext"'
            if len(text) >= LONG_WORD and self.is_on_screen:
                more += f' textLength="{self.sheet.widths[word]:.0f}" lengthAdjust="spacingAndGlyphs"'
            skipped = f' punctuation" color="{palette.GREY}' if self.diagram.punctuation[word] else ""
            frame = f'<rect {self._frame(word, line)} fill="none"/>' if self.is_on_screen else ""
            text = svg_text(
                text, self.sheet.x(word, line), self.y + self.style.word_row / 2 + size / 3, size, more
            )
            parts.append(f'<g class="word{skipped}" data-word="{word}">{frame}{text}</g>')
        self.y += self.style.word_row
        return "".join(parts)

    def _frame(self, word: int, line: range) -> str:
        pen = self.style.pen
        width, height = self.sheet.widths[word] + 10 * pen, self.style.word_row - 6 * pen
        place = f'x="{self.sheet.x(word, line) - width / 2:.1f}" y="{self.y + 3 * pen:.1f}"'
        return f'{place} width="{width:.1f}" height="{height:g}" rx="{5 * pen:g}"'

    def _notes(self, tier: Tier, line: range) -> str:
        if not tier.notes:
            return ""
        size, top = self.style.spacing.label, self.y
        self.y += 4 / 3 * size
        texts = (
            svg_text(tier.notes[word], self.sheet.x(word, line), top + 0.75 * size, size, _CENTRED)
            for word in line
        )
        return f'<g class="notes">{"".join(texts)}</g>'

    def _tier(self, tier: Tier, name: str, line: range, outward: int) -> str:
        placed = self.sheet.placed(tier, line)
        base = self.y if outward > 0 else self.y + placed.height
        self.y += placed.height
        parts = [self._root(x, placed, base, outward) for x in placed.roots]
        parts += (
            f'<rect class="headless {Kind.MISS}" color="{palette.MISS}" {self._frame(word, line)} '
            f"{self._stroke(Kind.MISS)}/>"
            for word in tier.headless
            if word in line
        )
        parts += (self._arc(tier, arc, line, base, outward) for arc in placed.arcs)
        return f'<g class="tier" data-tier="{name}">{"".join(parts)}</g>'

    def _root(self, x: float, placed: PlacedTier, base: float, outward: int) -> str:
        style = self.style
        top = base + outward * (placed.height - style.headroom)
        label = self._label("root", x, top + outward * (style.label_lift or 4))
        path = f"M{x:.1f} {top:.1f}V{base + outward * 5 * style.pen:.1f}"
        stem = f'<path d="{path}" {self._stroke(Kind.PLAIN, 0.05)}/>'
        return f'<g class="root">{stem}{self._arrow(x, base, outward)}{label}</g>'

    def _arc(self, tier: Tier, placed: PlacedArc, line: range, base: float, outward: int) -> str:
        (arc, start, end, rise, label_at, letter), style = placed, self.style
        top, across = base + outward * rise, max(-style.bend, min(style.bend, (end - start) / 2))
        shoulder = top - outward * min(rise - 7 * style.pen, 1.2 * style.bend)
        up = f"M{start:.1f} {base:.1f}V{shoulder:.1f}Q{start:.1f} {top:.1f} {start + across:.1f} {top:.1f}"
        down = (
            f"H{end - across:.1f}Q{end:.1f} {top:.1f} {end:.1f} {shoulder:.1f}"
            f"V{base + outward * 5 * style.pen * tier.directed:.1f}"
        )
        path = up if arc.start in line else f"M{start:.1f} {top:.1f}"
        path += down if arc.end in line else f"H{end:.1f}"
        kind, opacity = (f"{arc.kind} highlighted", 0.55) if arc.highlighted else (arc.kind, 0.0)
        parts = [f"<title>{xml_text(self.diagram.describe(tier, arc))}</title>"]
        if arc.highlighted or self.is_on_screen:  # there, an unseen glow catches the pointer
            glow = (
                f'stroke="{palette.HIGHLIGHT}" stroke-opacity="{opacity}" stroke-width="{10 * style.pen:g}"'
            )
            parts.append(f'<path class="glow" d="{path}" fill="none" {glow}/>')
        parts.append(f'<path class="line" d="{path}" {self._stroke(arc.kind, arc.weight)}/>')
        if tier.directed and arc.end in line:
            parts.append(self._arrow(end, base, outward))
        parts += (
            self._tie(letter, x, top) for word, x in ((arc.start, start), (arc.end, end)) if word not in line
        )
        if label_at is not None:
            parts.append(self._label(arc.label, label_at, top + outward * style.label_lift, arc.is_boxed))
        ends = f'data-low="{arc.edge[0]}" data-high="{arc.edge[1]}"'
        return f'<g class="arc {kind}" color="{COLOURS[arc.kind]}" {ends}>{"".join(parts)}</g>'

    def _tie(self, letter: str, x: float, y: float) -> str:
        x += TIE / 2 * (1 if x > self.sheet.width / 2 else -1)
        ring = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{TIE / 2}" {self._stroke(Kind.PLAIN, 0.05)}/>'
        return ring + svg_text(letter, x, y + 2.5, self.style.spacing.label, _CENTRED, palette.INK)

    def _label(self, text: str, x: float, y: float, boxed: bool = False) -> str:
        spacing, padding = self.style.spacing, self.style.label_padding
        width = text_width(text, spacing.label) + 2 * padding + spacing.box_margin * boxed
        height = spacing.label + padding
        outline = ' stroke="currentColor" stroke-width="0.8"' if boxed and spacing.box_margin else ""
        return (
            f'<rect class="paper" x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" '
            f'height="{height}" rx="{2 * padding}" fill="{palette.PAPER}"{outline}/>'
        ) + svg_text(text, x, y + spacing.label / 3, spacing.label, _CENTRED, self._ink)

    def _title(self, tier: Tier) -> str:
        """With its key, which goes on a row of its own if need be."""
        style, parts = self.style, []
        size, left, y = style.title, style.margin, self.y - style.title_row / 2 + style.title / 3
        if tier.colour and self.is_on_screen:
            middle = self.y + style.title_row / 2
            parts.append(f'<circle cx="{left + 5}" cy="{middle:.1f}" r="5" fill="{xml_text(tier.colour)}"/>')
            left += DOT_ROOM
        for text in wrapped(tier.title, self.sheet.width - style.margin - left, BOLD * size) or [""]:
            x, y = left + text_width(text, BOLD * size), y + style.title_row
            parts.append(svg_text(text, left, y, size, ' font-weight="bold"'))
        widths = _key_widths(tier, style)
        if x + sum(widths) > self.sheet.width:
            x, y = left - 14 * style.pen, y + style.title_row
        for (kind, meaning), width in zip(tier.key, widths, strict=True):
            sample = f"M{x + 14 * style.pen:.1f} {y - 0.3 * size:.1f}h{26 * style.pen:g}"
            text = svg_text(meaning, x + KEY_ROOM * style.pen, y, size, fill=self._ink)
            line = f'<path d="{sample}" {self._stroke(kind, 0.4)}/>'
            parts.append(f'<g class="{kind}" color="{COLOURS[kind]}">{line}{text}</g>')
            x += width
        self.y = y + style.title_row / 2 - size / 3
        return f'<g class="title">{"".join(parts)}</g>'

    @property
    def _ink(self) -> str:
        """Small type in a line's colour would print too faintly."""
        return "currentColor" if self.is_on_screen else palette.INK

    def _stroke(self, kind: Kind, weight: float = 0.3) -> str:
        pen = self.style.pen
        dashes = " ".join(f"{length * pen:g}" for length in _DASHES.get(kind, ()))
        stroke = f'fill="none" stroke="currentColor" stroke-width="{(0.9 + 2.3 * weight) * pen:.2f}"'
        return f'{stroke} stroke-dasharray="{dashes}"' if dashes else stroke

    def _arrow(self, x: float, base: float, outward: int) -> str:
        half, length = 3.6 * self.style.pen, 7.5 * self.style.pen * outward
        return f'<path d="M{x:.1f} {base:.1f}l{-half:g} {length:g}h{2 * half:g}z" fill="currentColor"/>'
