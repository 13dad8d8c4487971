"""Writing CoNLL-U, keeping all that the file had beside the tree."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from engine.treebank.blocks import COLUMNS, DEPREL, FORM, HEAD, ID, UPOS, XPOS, row_layout
from engine.treebank.sentence import BLANK, Origin, Sentence
from engine.treebank.tags import read_tags

_NOT_A_WORD = re.compile(r"\d+(-\d+|\.\d*[1-9]\d*)")
_ANNOTATION = re.compile(r"#\s*annotation\s*=")
_BREAKS = re.compile(r"[\t\r\n]")


def to_conllu(sentences: Iterable[Sentence]) -> str:
    """An unchanged UD file comes back byte for byte, and CoNLL-U Plus keeps its own columns."""
    sentences = list(sentences)
    columns = _file_columns(sentences)
    declared = any(sentence.columns for sentence in sentences)
    lines = [f"# global.columns = {' '.join(columns)}"] if declared else []
    implied = Origin.REWRITTEN if any(sentence.scheme for sentence in sentences) else Origin.GOLD
    for sentence in sentences:
        lines += _comments(sentence, implied)
        layout = row_layout(sentence.columns)
        for row in _current_rows(sentence):
            if layout != columns:
                named = dict(zip(layout, row, strict=True))
                row = [named.get(name, BLANK) for name in columns]
            lines.append("\t".join(row))
        lines.append("")
    return "".join(line + "\n" for line in lines)


def word_cells(sentence: Sentence, column: int) -> list[str]:
    """A column that only the file's rows hold, such as the lemmas, with one cell for each word."""
    cells = [row[column] for row in sentence.rows if not _NOT_A_WORD.fullmatch(row[ID])]
    return cells or [BLANK] * len(sentence)


def _file_columns(sentences: list[Sentence]) -> tuple[str, ...]:
    layouts = dict.fromkeys(sentence.columns or COLUMNS for sentence in sentences)
    names = [name for layout in layouts for name in layout]
    if any(
        sentence.has_tree for sentence in sentences if sentence.columns and "HEAD" not in sentence.columns
    ):
        names += ["HEAD", "DEPREL"]
    return tuple(dict.fromkeys(names)) or COLUMNS


def _comments(sentence: Sentence, implied: Origin) -> list[str]:
    """`implied` is the origin that the reader gives to a tree that names none."""
    comments = list(sentence.comments)
    if not sentence.rows:
        for key, value in (("sent_id", sentence.sent_id), ("text", sentence.text)):
            if value and sentence.comment(key) is None:
                comments.append(f"# {key} = {_BREAKS.sub(' ', value)}")
    if sentence.origin not in (Origin.GOLD, implied) and sentence.comment("annotation") != sentence.origin:
        comments = [line for line in comments if not _ANNOTATION.match(line)]
        comments.append(f"# annotation = {sentence.origin}")
    return comments


def _current_rows(sentence: Sentence) -> Iterator[list[str]]:
    word = 0
    for cells in sentence.rows or _bare_rows(sentence):
        row = list(cells)
        if not _NOT_A_WORD.fullmatch(row[ID]):
            head = sentence.heads[word]
            row[ID] = str(word + 1)
            if normalize("NFC", row[FORM]) != sentence.words[word]:  # reading composes accents
                row[FORM] = _cell(sentence.words[word])
            row[HEAD] = BLANK if head is None else str(head + 1)
            row[DEPREL] = _cell(sentence.labels[word])
            if read_tags(row[UPOS], row[XPOS])[:2] != (tags := (sentence.upos[word], sentence.xpos[word])):
                row[UPOS], row[XPOS] = map(_cell, tags)
            word += 1
        yield row


def _bare_rows(sentence: Sentence) -> Iterator[tuple[str, ...]]:
    own_columns = (BLANK,) * (len(row_layout(sentence.columns)) - len(COLUMNS))
    for space in sentence.space_after:
        yield (BLANK,) * 9 + (BLANK if space else "SpaceAfter=No", *own_columns)


def _cell(value: str) -> str:
    return _BREAKS.sub(" ", value) or BLANK
