"""The columns of other tools' files. A new layout is one row of the table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from engine.treebank.blocks import COLUMNS, Block, LineError
from engine.treebank.sentence import BLANK, Origin
from engine.treebank.tags import UNIVERSAL_TAGS

# What a column's cells must look like for a file to have the layout. Other columns may hold anything.
_SHAPES = {
    "ID": re.compile(r"[0-9]+"),
    "HEAD": re.compile(r"[0-9]+(\.0)?"),
    "PHEAD": re.compile(r"-?[0-9]+(\.0)?|_"),
    "NO_HEAD": re.compile(r"_|-1"),
    "TAG": re.compile(r"(?![0-9]+$).*"),
    "DEPREL": re.compile(r"(?![0-9]+$).*"),
}


@dataclass(frozen=True)
class Layout:
    title: str
    columns: str  # `-` is a column that is not read
    open_ended: bool = False  # a column follows for each predicate of the sentence
    origin: Origin = Origin.GOLD

    def has_width(self, cells: list[str]) -> bool:
        width = len(self.columns.split())
        return len(cells) >= width and (self.open_ended or not any(cells[width:]))

    def fits(self, cells: list[str]) -> bool:
        named = zip(self.columns.split(), cells, strict=False)
        return self.has_width(cells) and all(
            _SHAPES[name].fullmatch(cell or BLANK) for name, cell in named if name in _SHAPES
        )


LAYOUTS = (
    Layout("CoreNLP", "ID FORM LEMMA TAG - HEAD DEPREL"),
    Layout("CoNLL-2009", "ID FORM LEMMA - TAG - FEATS - HEAD PHEAD DEPREL - - -", True),
    Layout("CoNLL-2009", "ID FORM - LEMMA - TAG - FEATS NO_HEAD HEAD - DEPREL - -", True, Origin.PREDICTED),
    Layout("CoNLL-2008", "ID - - TAG - FORM LEMMA - HEAD DEPREL -", True),  # its tree is over the split words
    Layout("MaltTab", "FORM TAG HEAD"),
    Layout("MaltTab", "FORM TAG HEAD DEPREL"),
)


def in_ten_columns(blocks: Iterator[Block]) -> Iterator[Block]:
    """The first sentence decides the layout. CoNLL-U and CoNLL-X pass as they are."""
    if first := next(blocks, None):
        layout = _layout_of(first)
        for block in chain([first], blocks):
            yield _converted(block, layout) if layout else block


def _layout_of(block: Block) -> Layout | None:
    rows = block.rows
    if block.columns or all(
        len(cells) > 7 and cells[6].isdigit() and not cells[7].isdigit() for cells in rows
    ):
        return None  # the seventh column holds the heads, whatever follows it
    numbered = [cells[0] for cells in rows[:2]] == ["1", "2"][: len(rows)]
    for layout in LAYOUTS:
        # Most rows are enough, so that a damaged one is reported against the right layout.
        if layout.columns.startswith("ID") == numbered and 2 * sum(map(layout.fits, rows)) > len(rows):
            return layout
    return None


def _converted(block: Block, layout: Layout) -> Block:
    names, rows = layout.columns.split(), []
    for number, (cells, line) in enumerate(zip(block.rows, block.lines, strict=True), 1):
        if not layout.has_width(cells):
            raise LineError(
                line,
                f"wrong number of columns: {len(cells)} where {layout.title}, "
                f"the layout of the first sentence, has {len(names)}.",
            )
        named = {"ID": str(number)} | dict(zip(names, cells, strict=False))
        named["UPOS" if named["TAG"] in UNIVERSAL_TAGS - {"SYM"} else "XPOS"] = named["TAG"]
        rows.append([named.get(name, BLANK) for name in COLUMNS])
    said = [] if layout.origin is Origin.GOLD else [f"# annotation = {layout.origin}"]
    return replace(block, rows=rows, comments=block.comments + said)
