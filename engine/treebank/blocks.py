"""From a file's text to blocks of comments and rows: line ends, separators and spreadsheet quoting."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

MAX_WORDS_READ = 5000
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

_OLD_NAMES = {"CPOSTAG": "UPOS", "UPOSTAG": "UPOS", "POSTAG": "XPOS", "XPOSTAG": "XPOS"}
_MARGIN = " \t\xa0\u3000\ufeff\u200b\x0c\x1a"
_FIRST_ROW = re.compile(r'^[ \t]*"?\d[\d.-]*"? *([\t,;]?)(.*)', re.MULTILINE)
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_STARTS_SENTENCE = re.compile(r"1|1-\d+|0\.1")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_XML_TAG = re.compile(r"</?[A-Za-z][^<>\t]*>")  # <s>, and the <p> and <doc> that come with it
_HASH_WORD = re.compile(r"(#\S*\t[^\s=]+\t|# +# +)[0-9]+(\s+\S+)?")  # MaltTab has no ID before its word
_IDENTITY = re.compile(r"#\s*(sent_id|text)\s*=")
_TEXT = re.compile(r"#\s*text\w*\s*=")
_TABBED_FIRST_WORD = re.compile(r"^1\t", re.MULTILINE)
_MAY_BE_ROW = re.compile(r".*\t|1(-\d+|\.0)?( |$)|[\d.-]+ .* _( |$)")


class LineError(Exception):
    """A fault at a line, counted from 1. The reader adds the file's name."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass
class Block:
    """One sentence's lines."""

    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # the line number of each row
    columns: tuple[str, ...] = ()  # where the file declares them


def read_blocks(text: str) -> Iterator[Block]:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    separator = _separator(text)
    quoted = separator == "\t" and _has_spreadsheet_quotes(text)
    plain = separator == "\t" and not quoted
    numbered = bool(_TABBED_FIRST_WORD.search(text))  # only then can a row be told from running text
    block = Block()
    ended = interrupted = False  # by a blank line, by a comment
    comments: list[str] = []
    loose = 0  # how many of `comments` stand apart, before a blank line
    columns: tuple[str, ...] = ()
    for number, line in enumerate(_lines(text), 1):
        cells = line.split("\t")
        if not (plain and cells[0].isdigit() and len(cells) == 10 and " " not in line):
            if separator != "\t" or quoted:
                line = "\t".join(_unquote(line, separator, number))
            bare = line.strip(_MARGIN)
            if not bare:
                ended, loose = True, len(comments)
                continue
            if _XML_TAG.fullmatch(bare):
                ended = True
                continue
            if names := _column_names(bare, number):
                columns, ended = names, True
                continue
            if bare.startswith("#") and not _HASH_WORD.fullmatch(bare):
                comments.append(line.lstrip(_MARGIN).rstrip("\t"))
                interrupted = True
                continue
            if numbered and comments and _TEXT.match(comments[-1]) and not _MAY_BE_ROW.match(bare):
                comments[-1] = f"{comments[-1].rstrip()} {bare}"  # the sentence had a line break
                loose = 0 if loose == len(comments) else loose
                continue
            cells = _cells(line)
        if ended or interrupted or not block.rows:
            if ended or not block.rows or _STARTS_SENTENCE.fullmatch(cells[ID]):
                if block.rows:
                    yield block
                block = Block(columns=columns)
            own = comments[loose:]
            block.comments += _remarks(comments[:loose]) + own if own else comments
            ended, interrupted, comments, loose = False, False, [], 0
        block.rows.append(cells)
        block.lines.append(number)
        if len(block.rows) > 3 * MAX_WORDS_READ:  # room for multiword tokens and empty nodes
            break  # The block is refused whatever follows.
    if block.rows:
        block.comments += _remarks(comments)
        yield block


def _lines(text: str) -> Iterator[str]:
    """Piece by piece, so that a fault near the top of a huge file is found at once."""
    start = 0
    while (end := text.find("\n", start + 2**20)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def _remarks(comments: list[str]) -> list[str]:
    """Comments that belong to no sentence must not name or spell the one that they are kept with."""
    return [comment for comment in comments if not _IDENTITY.match(comment)]


def _separator(text: str) -> str:
    row = _FIRST_ROW.search(text)
    if row and row[1] in (",", ";") and "\t" not in row[2] and row[2].count(row[1]) >= 3:
        return row[1]
    return "\t"


def _has_spreadsheet_quotes(text: str) -> bool:
    """Quotation marks are words in a treebank, unless every one of them is a spreadsheet's doing."""
    telltale = False
    for line in _lines(text) if '"' in text else ():
        for column, cell in enumerate(line.split("\t") if '"' in line else ()):
            if '"' in cell:
                if not (inside := _QUOTED.fullmatch(cell)):
                    return False
                telltale = telltale or column in (ID, UPOS) or any(mark in inside[1] for mark in '",;')
    return telltale


def _unquote(line: str, separator: str, number: int) -> list[str]:
    if line.lstrip("\ufeff") == f"sep={separator}":
        return []
    if line.startswith("#"):
        return [line.rstrip(separator)]
    try:
        return next(csv.reader([line], delimiter=separator, strict=True), [])
    except csv.Error as error:
        raise LineError(number, "a cell's quotation marks do not pair up.") from error


def _cells(line: str) -> list[str]:
    line = line.lstrip(_MARGIN)
    if "\t" not in line.rstrip(_MARGIN):
        return re.split(" +", line.rstrip(_MARGIN))
    cells = [cell.strip(" " if column == FORM else _MARGIN) for column, cell in enumerate(line.split("\t"))]
    if len(cells) != 10 and " " not in cells[FORM].removesuffix(" _"):
        # Tabs doubled or mixed with spaces, and no doubt about where the word ends.
        parts = re.split("[ \t]+", line.rstrip(_MARGIN))
        if len(parts) == 10 and parts[HEAD].isdigit():
            return parts
    return cells


def _column_names(line: str, number: int) -> tuple[str, ...]:
    """The columns that a CoNLL-U Plus declaration or a spreadsheet's header row names."""
    if declared := _DECLARATION.match(line):
        written = declared[1].split()
    elif line[:2].upper() == "ID" and {"FORM", "HEAD"} <= set(line.upper().split()):
        written = line.upper().split()
    else:
        return ()
    names = tuple(
        _OLD_NAMES.get(name.upper(), name.upper() if name.upper() in COLUMNS else name) for name in written
    )
    if names[:1] != ("ID",) or "FORM" not in names or len(set(names)) < len(names):
        raise LineError(number, "the columns must start with ID, include FORM and name none twice.")
    return names


def row_layout(columns: tuple[str, ...]) -> tuple[str, ...]:
    """The names of the cells in `Sentence.rows`: the usual ten, then the file's own."""
    return COLUMNS + tuple(name for name in columns if name not in COLUMNS)
