"""From a block of rows to a sentence, refusing whatever would have to be guessed."""

import re
from collections import Counter
from unicodedata import normalize

from engine.treebank.blocks import (
    COLUMNS,
    FEATS,
    FORM,
    ID,
    MAX_WORDS_READ,
    MISC,
    Block,
    LineError,
    row_layout,
)
from engine.treebank.sentence import BLANK, Origin, Sentence
from engine.treebank.spacing import spacing_in_text, usual_spacing
from engine.treebank.tags import looks_like_punctuation, read_tags
from engine.treebank.validate import find_cycle

Row = tuple[str, ...]
Token = tuple[int, int, Row]  # a multiword token: its first word, its last word and its row

_NUMBERS = tuple(str(number) for number in range(1, MAX_WORDS_READ + 1))
_HEADS: dict[str, int | None] = {str(number): number - 1 for number in range(MAX_WORDS_READ + 1)} | {
    BLANK: None
}
_WHOLE = re.compile(r"0*([0-9]{1,9})(\.0+)?")  # spreadsheets and pandas write 2 as 2.0
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_ANY_ID = re.compile(r"[0-9]+([.-][0-9]+)?")
_METADATA = re.compile(r"#\s*(sent_id|text|annotation)\s*=(.*)")
_ORIGINS = {origin.value: origin for origin in Origin}
_NO_SPACE = "SpaceAfter=No"
_LOOSE_SIGN = re.compile(r"\s[=|,]|[=|,]\s")


def build_sentence(block: Block, position: int, marks_spacing: bool) -> Sentence:
    """`position` counts from 1; `marks_spacing` says whether the file uses SpaceAfter at all."""
    rows = _full_rows(block, position)
    if _LOOSE_SIGN.search("".join([row[FEATS] + row[MISC] for row in rows])):
        rows = list(map(_with_tight_features, rows))
    words, lines, tokens = _word_rows(rows, block.lines)
    _, forms, _, fourth, fifth, _, written_heads, labels, _, misc, *_ = zip(*words, strict=True)
    upos, xpos, punctuation = zip(*map(read_tags, fourth, fifth), strict=True)
    if None in punctuation:
        punctuation = tuple(
            looks_like_punctuation(form) if tagged is None else tagged
            for form, tagged in zip(forms, punctuation, strict=True)
        )
    found = [match for match in map(_METADATA.match, reversed(block.comments)) if match]
    metadata = {match[1]: match[2].strip() for match in found}
    return Sentence(
        words=tuple(normalize("NFC", form) for form in forms),
        space_after=_spacing(forms, misc if marks_spacing else None, tokens, metadata.get("text", "")),
        punctuation=punctuation,
        upos=upos,
        xpos=xpos,
        heads=_heads(written_heads, labels, lines),
        labels=labels,
        sent_id=metadata.get("sent_id") or str(position),
        origin=_ORIGINS.get(metadata.get("annotation", ""), Origin.GOLD),
        comments=tuple(block.comments),
        rows=tuple(rows),
        columns=block.columns,
    )


def _full_rows(block: Block, position: int) -> list[Row]:
    """Every row in the layout of `Sentence.rows`, with `_` in the cells that the file leaves out."""
    if block.columns in ((), COLUMNS) and all(len(cells) == 10 and all(cells) for cells in block.rows):
        return list(map(tuple, block.rows))
    if position == 1 and not _ANY_ID.fullmatch(block.rows[0][ID]) and len(block.rows[0]) != 10:
        found = _shown(" ".join(block.rows[0]))
        raise LineError(block.lines[0], f"not a treebank: expected a word ID and its columns, found {found}.")
    widths = Counter(min(len(cells), 10) for cells in block.rows if len(cells) >= 8)
    if position == 1 and not (widths or block.columns) and len(block.rows[0]) > 2:
        raise LineError(
            block.lines[0],
            f"wrong number of columns: {len(block.rows[0])}. No layout that is known has these; "
            "name them in a first line such as `# global.columns = ID FORM HEAD`.",
        )
    names = block.columns or COLUMNS[: max(widths, key=lambda width: (widths[width], width), default=10)]
    layout = row_layout(block.columns)
    rows = []
    for cells, line in zip(block.rows, block.lines, strict=True):
        is_word = not _RANGE.fullmatch(cells[ID])
        if len(cells) < (len(names) if is_word else 2) or any(cells[len(names) :]):
            raise LineError(
                line,
                f"wrong number of columns: {len(cells)} where {len(names)} are expected. "
                "Put one tab between columns, and each word on one line.",
            )
        named = dict(zip(names, cells, strict=False))
        for name in ("ID", "FORM", "HEAD"):
            if is_word and named.get(name) == "" and not _EMPTY_NODE.fullmatch(cells[ID]):
                raise LineError(line, f"the {name} column is empty. Fill it, or write _ for no value.")
        rows.append(tuple(named.get(name) or BLANK for name in layout))
    return rows


def _with_tight_features(row: Row) -> Row:
    """`Number= Plur` is `Number=Plur`. A value in MISC may be free text, so its inside stays."""
    features = re.sub(r"\s*([=|,])\s*", r"\1", row[FEATS])
    notes = ("".join(map(str.strip, note.partition("="))) for note in row[MISC].split("|"))
    return (*row[:FEATS], features, *row[FEATS + 1 : MISC], "|".join(notes), *row[MISC + 1 :])


def _word_rows(rows: list[Row], lines: list[int]) -> tuple[list[Row], list[int], list[Token]]:
    """The words' rows, their line numbers, and the multiword tokens."""
    if tuple(row[ID] for row in rows) == _NUMBERS[: len(rows)]:
        return rows, lines, []
    words: list[Row] = []
    word_lines, tokens, token_line = [], list[Token](), 0
    for row, line in zip(rows, lines, strict=True):
        expected = len(words) + 1
        if row[ID] == str(expected) or _whole_number(row[ID]) == expected:
            if expected > MAX_WORDS_READ:
                raise LineError(
                    lines[0], f"the sentence is longer than the limit of {MAX_WORDS_READ:,} words."
                )
            words.append(row)
            word_lines.append(line)
        elif span := _RANGE.fullmatch(row[ID]):
            first, last = int(span[1]), int(span[2])
            if first != expected or last < first or (tokens and tokens[-1][1] >= first - 1):
                raise LineError(line, f"the multiword token {row[ID]} does not fit the words that follow it.")
            tokens.append((first - 1, last - 1, row))
            token_line = line
        elif (number := _whole_number(row[ID])) is not None:
            hint = " Is a blank line missing between two sentences?" if number == 1 else ""
            raise LineError(line, f"bad word ID {number}: expected {expected}.{hint}")
        elif not _EMPTY_NODE.fullmatch(row[ID]):
            looks_like_date = re.search(r"\d[-/. ]\w|\w[-/. ]\d", row[ID])
            hint = (
                " A spreadsheet may have turned a range such as 3-4 into a date." if looks_like_date else ""
            )
            raise LineError(line, f"bad word ID {_shown(row[ID])}.{hint}")
    if len(rows) > 3 * MAX_WORDS_READ:
        raise LineError(lines[0], f"the sentence is longer than the limit of {3 * MAX_WORDS_READ:,} rows.")
    if tokens and tokens[-1][1] >= len(words):
        raise LineError(token_line, f"the multiword token {tokens[-1][2][ID]} runs past the last word.")
    if not words:
        raise LineError(lines[0], "the sentence has empty nodes but no words.")
    return words, word_lines, tokens


def _heads(written: tuple[str, ...], labels: tuple[str, ...], lines: list[int]) -> tuple[int | None, ...]:
    count = len(written)
    heads = [_HEADS.get(cell, count) for cell in written]
    for word, head in enumerate(heads):
        if head is None:
            if labels[word].isdigit():
                cause = "the columns are shifted: HEAD is _ and DEPREL is a number."
                raise LineError(lines[word], f"{cause} Put one tab between columns.")
        elif head >= count:
            number = _whole_number(written[word])
            if number is None or number > count:
                cause = f"bad head {_shown(written[word])}: expected a number from 0 to {count}, or _."
                raise LineError(lines[word], cause)
            heads[word] = number - 1
    if cycle := find_cycle(heads):
        path = " → ".join(str(word + 1) for word in cycle[:8]) + (" → …" if len(cycle) > 8 else "")
        raise LineError(lines[cycle[0]], f"the heads form a cycle: {path} → {cycle[0] + 1}.")
    return tuple(heads)


def _spacing(forms: Row, misc: Row | None, tokens: list[Token], text: str) -> tuple[bool, ...]:
    if misc is None:
        spaces = list(spacing_in_text(forms, text) or usual_spacing(forms))
    else:
        spaces = [_NO_SPACE not in cell for cell in misc]
    for first, last, row in tokens:
        spelled = "".join(forms[first : last + 1]) == row[FORM]
        spaces[first:last] = [not spelled] * (last - first)
        spaces[last] = spaces[last] and _NO_SPACE not in row[MISC]
    return tuple(spaces)


def _whole_number(cell: str) -> int | None:
    match = _WHOLE.fullmatch(cell.strip())
    return int(match[1]) if match else None


def _shown(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "…")
