"""Correcting a sentence's tree or its words.

Each function returns a new sentence, or the sentence itself if nothing changes, or refuses in words.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

from engine.errors import CpmiError
from engine.tasks.sentence.resplit import with_words
from engine.treebank.blocks import FORM
from engine.treebank.normalize import normalize_word
from engine.treebank.reader import read_text
from engine.treebank.sentence import BLANK, ROOT, Origin, Sentence
from engine.treebank.validate import find_cycle
from engine.treebank.writer import to_conllu, word_cells

__all__ = ["as_written", "from_link", "pasted", "to_link", "with_columns", "with_head", "with_words"]

MAX_PACKED_BYTES = 500_000


def with_head(sentence: Sentence, word: int, head: int) -> Sentence:
    """Attach `word` to `head`. A new root takes the old one as its dependent."""
    heads = [head if other == word else its for other, its in enumerate(sentence.heads)]
    if find_cycle(heads):
        name, head_name = sentence.words[word], sentence.words[head]
        raise CpmiError(
            f"“{head_name}” already depends on “{name}”, so it cannot be its head: that would be a cycle. "
            f"First give “{head_name}” another head, or make it the root."
        )
    return with_columns(sentence, heads, sentence.labels, sentence.upos)


def with_columns(
    sentence: Sentence, heads: Sequence[int | None], labels: Sequence[str], upos: Sequence[str]
) -> Sentence:
    """A whole table of corrections at once. A new root takes any other as its dependent."""
    heads, labels = list(heads), list(labels)
    moved = [word for word, head in enumerate(heads) if head != sentence.heads[word]]
    if new_roots := [word for word in moved if heads[word] == ROOT]:
        root = new_roots[-1]
        for old in [word for word, head in enumerate(heads) if head == ROOT and word != root]:
            heads[old], labels[old] = root, "dep"
        labels[root] = "root"
    for word in moved:
        if heads[word] != ROOT and labels[word] == "root":
            labels[word] = "dep"
    edited = _with_tree(sentence, heads, labels, upos)
    return sentence if replace(edited, origin=sentence.origin) == sentence else edited


def pasted(conllu: str) -> Sentence:
    sentences = read_text(conllu, "The pasted text").sentences
    if len(sentences) > 1:
        raise CpmiError(
            f"That is {len(sentences)} sentences; paste one, or upload the file on the Corpus page."
        )
    return replace(sentences[0], origin=Origin.EDITED)


def as_written(sentence: Sentence) -> Sentence:
    """With its file's spelling again, where that was only normalised."""
    if not sentence.rows:
        return sentence
    forms = (normalize("NFC", form) for form in word_cells(sentence, FORM))
    pairs = zip(forms, sentence.words, strict=True)
    return replace(
        sentence, words=tuple(form if normalize_word(form) == word else word for form, word in pairs)
    )


def to_link(sentence: Sentence, original: Sentence | None = None) -> str:
    """The sentence as one value of a URL, so that a corrected tree can be shared.

    Its comments and other columns go along, packed, unless `from_link` will find them in `original`.
    """
    sentence = as_written(sentence)
    flags = ("".join(map(str, map(int, column))) for column in (sentence.space_after, sentence.punctuation))
    columns = [sentence.words, *flags, sentence.upos, sentence.xpos, sentence.heads, sentence.labels]
    is_known = original and (original.rows, original.comments) == (sentence.rows, sentence.comments)
    if sentence.rows and not is_known:
        conllu = to_conllu([replace(sentence, origin=Origin.GOLD)])  # gold adds no comment of its own
        columns.append(base64.urlsafe_b64encode(zlib.compress(conllu.encode(), 9)).decode())
    return json.dumps(columns, ensure_ascii=False, separators=(",", ":"))


def from_link(value: str, original: Sentence | None = None) -> Sentence:
    """With the `original` that was edited, its comments and other columns are kept."""
    try:
        words, spaces, skipped, upos, xpos, heads, labels, *packed = map(tuple, json.loads(value))
        "".join((*words, *upos, *xpos, *labels)).encode()
        if {len(column) for column in (spaces, skipped, upos, xpos, heads, labels)} != {len(words)}:
            raise ValueError
        if not (words and all(words)) or not all(head is None or type(head) is int for head in heads):
            raise ValueError
        if packed:
            original = _unpacked("".join(packed[0]))
    except (ValueError, TypeError, RecursionError, zlib.error, CpmiError) as error:
        raise CpmiError("The tree in this link is damaged. Type or choose the sentence again.") from error
    flags = [tuple(flag == "1" for flag in column) for column in (spaces, skipped)]
    sentence = Sentence(words, flags[0], flags[1], upos, xpos, heads, labels)
    if original is not None and as_written(original).words == words:
        sentence = replace(
            original, words=words, space_after=flags[0], punctuation=flags[1], upos=upos, xpos=xpos
        )
    return _with_tree(sentence, heads, labels, upos)


def _unpacked(packed: str) -> Sentence:
    stream = zlib.decompressobj()
    conllu = stream.decompress(base64.urlsafe_b64decode(packed), MAX_PACKED_BYTES)
    if not stream.eof:
        raise ValueError
    return pasted(conllu.decode())


def _with_tree(
    sentence: Sentence, heads: Sequence[int | None], labels: Sequence[str], upos: Sequence[str]
) -> Sentence:
    """A changed tag also says whether the word is punctuation."""
    for word, head in zip(sentence.words, heads, strict=True):
        if head is not None and not ROOT <= head < len(sentence):
            raise CpmiError(f"The head of “{word}” must be 0 (the root) or a word from 1 to {len(sentence)}.")
    if cycle := find_cycle(heads):
        chain = " → ".join(f"“{sentence.words[word]}”" for word in (*cycle, cycle[0]))
        raise CpmiError(f"These heads would form a cycle: {chain}. In a tree no word depends on itself.")
    tags = tuple("".join(tag.split()) or BLANK for tag in upos)
    before = zip(sentence.punctuation, sentence.upos, tags, strict=True)
    return replace(
        sentence,
        heads=tuple(heads),
        labels=tuple("".join(label.split()) or BLANK for label in labels),
        upos=tags,
        punctuation=tuple(skipped if old == new else new == "PUNCT" for skipped, old, new in before),
        origin=Origin.EDITED,
    )
