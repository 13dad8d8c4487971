"""Bringing a sentence up to level 2 of UD's validator. What the standard has no place for moves to MISC."""

import re
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

from engine.treebank.blocks import COLUMNS, DEPREL, DEPS, FEATS, FORM, HEAD, ID, LEMMA, MISC, UPOS, XPOS
from engine.treebank.sentence import BLANK, ROOT, Sentence
from engine.treebank.spacing import spacing_in_text
from engine.treebank.tags import UNIVERSAL_TAGS

Row = list[str]

_RELATIONS = (
    "acl|advcl|advmod|amod|appos|aux|case|cc|ccomp|clf|compound|conj|cop|csubj|dep|det|discourse|dislocated|"
    "expl|fixed|flat|goeswith|iobj|list|mark|nmod|nsubj|nummod|obj|obl|orphan|parataxis|punct|reparandum|"
    "root|vocative|xcomp"
)
_LABEL = re.compile(rf"({_RELATIONS})(:[a-z]+)?")
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")
_ENHANCED = re.compile(rf"[0-9.]+:({_RELATIONS}|ref)(:.+)?")
_IDENTITY = re.compile(r"#\s*(sent_id|text\s*=)")
_NO_SPACE = "SpaceAfter=No"


def standardised(sentence: Sentence, sent_id: str) -> Sentence:
    """For a sentence that has a tree. A word without a tag is `X`, and one without a UD label is `dep`."""
    rows = [[normalize("NFC", " ".join(cell.split())) for cell in row] for row in _ten_columns(sentence)]
    words = [row for row in rows if row[ID].isdigit()]
    if not all(_ENHANCED.fullmatch(link) for row in words for link in row[DEPS].split("|")):
        rows = [row for row in rows if "." not in row[ID]]
        for row in rows:
            row[DEPS] = BLANK
    root = next(word for word in (*sentence.scored, *range(len(words))) if _is_top(sentence, word))
    for word, row in enumerate(words):
        _write_tags(row, sentence, word)
        _write_arc(row, sentence, word, root)
    text = _write_spacing(rows, sentence)
    sent_id = re.sub(r"[\s/]+", "_", sent_id)
    comments = [line for line in sentence.comments if not _IDENTITY.match(line)]
    comments += [f"# sent_id = {sent_id}", f"# text = {text}"]
    if (written := sentence.comment("text")) and normalize("NFC", written) != text:
        comments.append(f"# text_orig = {written}")
    places = {line: place for place, line in enumerate(sentence.comments)}
    comments.sort(key=lambda line: places.get(line, -1))
    return replace(
        sentence,
        words=tuple(row[FORM] for row in words),
        upos=tuple(row[UPOS] for row in words),
        xpos=tuple(row[XPOS] for row in words),
        heads=tuple(int(row[HEAD]) - 1 for row in words),
        labels=tuple(row[DEPREL] for row in words),
        sent_id=sent_id,
        comments=tuple(normalize("NFC", line) for line in comments),
        rows=tuple(map(tuple, rows)),
        columns=(),
    )


def without_enhanced_graph(sentence: Sentence) -> Sentence:
    """DEPS and the empty nodes describe the file's own tree, so they cannot go with another."""
    rows = ((*row[:DEPS], BLANK, *row[MISC:]) for row in sentence.rows if not _is_empty_node(row))
    return replace(sentence, rows=tuple(rows))


def _is_empty_node(row: Sequence[str]) -> bool:
    return "." in row[ID] and not float(row[ID]).is_integer()  # a spreadsheet writes word 2 as 2.0


def _ten_columns(sentence: Sentence) -> list[Row]:
    rows = [list(row[: len(COLUMNS)]) for row in sentence.rows]
    rows = rows or [[BLANK] * len(COLUMNS) for _ in sentence.words]
    words = (row for row in rows if "-" not in row[ID] and not _is_empty_node(row))
    for word, row in enumerate(words):
        row[ID], row[FORM] = str(word + 1), sentence.words[word]
    for row in rows:
        if "-" in row[ID]:
            typo = row[FEATS] if row[FEATS] == "Typo=Yes" else BLANK
            row[LEMMA:MISC] = [BLANK, BLANK, BLANK, typo, BLANK, BLANK, BLANK]
    return rows


def _is_top(sentence: Sentence, word: int) -> bool:
    head = sentence.heads[word]
    return head == ROOT or (head is None and ROOT not in sentence.heads)


def _write_tags(row: Row, sentence: Sentence, word: int) -> None:
    tag = "CCONJ" if sentence.upos[word] == "CONJ" else sentence.upos[word].upper()
    if tag not in UNIVERSAL_TAGS:
        _keep(row, "OrigUpos", sentence.upos[word])
        tag = "X"
    row[UPOS] = "PUNCT" if sentence.punctuation[word] else tag
    row[XPOS] = "_".join(sentence.xpos[word].split()) or BLANK
    features = row[FEATS].split("|")
    if all(map(_FEATURE.fullmatch, features)):
        row[FEATS] = "|".join(sorted(features, key=str.lower))
    else:
        _keep(row, "OrigFeats", row[FEATS])
        row[FEATS] = BLANK


def _write_arc(row: Row, sentence: Sentence, word: int, root: int) -> None:
    head, label = sentence.heads[word], sentence.labels[word].lower()
    if word == root:
        head, label = ROOT, "root"
    elif head is None or head == ROOT:
        _keep(row, "OrigHead", BLANK if head is None else "0")
        head, label = root, BLANK
    if word != root and (label == "root" or not _LABEL.fullmatch(label)):
        label = "punct" if sentence.punctuation[word] else "dep"
    if label != sentence.labels[word].lower():
        _keep(row, "OrigDeprel", sentence.labels[word])
    row[HEAD], row[DEPREL] = str(head + 1), label


def _write_spacing(rows: list[Row], sentence: Sentence) -> str:
    """Make SpaceAfter agree with the text, and return the text: the sentence's, if the tokens spell it."""
    tokens: list[Row] = []
    last_words = [0]
    for row in (row for row in rows if "." not in row[ID]):
        if (last := int(row[ID].rpartition("-")[2])) > last_words[-1]:
            tokens.append(row)
            last_words.append(last)
        else:
            _set_space(row, True)
    forms, text = [row[FORM] for row in tokens], normalize("NFC", sentence.text).strip()
    spaces = spacing_in_text(forms, text)
    if spaces is None:
        spaces = tuple(sentence.space_after[last - 1] for last in last_words[1:])
        text = "".join(f"{form} " if space else form for form, space in zip(forms, spaces, strict=True))
    for row, space in zip(tokens[:-1], spaces, strict=False):  # the text cannot tell what follows its end
        _set_space(row, space)
    return text.strip()


def _set_space(row: Row, space: bool) -> None:
    notes = row[MISC].split("|")
    if space == (_NO_SPACE in notes):
        others = [note for note in notes if note not in (BLANK, _NO_SPACE)]
        row[MISC] = "|".join(others if space else [*others, _NO_SPACE]) or BLANK


def _keep(row: Row, name: str, value: str) -> None:
    if value != BLANK:
        others = [note for note in row[MISC].split("|") if note != BLANK and not note.startswith(f"{name}=")]
        row[MISC] = "|".join([*others, normalize("NFC", f"{name}={value.replace('|', ',')}")])
