"""Correcting a sentence's tree or its words. Each function returns a new sentence, or refuses in words."""

import json
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import CpmiError
from engine.treebank.reader import read_text
from engine.treebank.sentence import BLANK, ROOT, Origin, Sentence
from engine.treebank.spacing import spacing_in_text
from engine.treebank.typed import from_words
from engine.treebank.validate import find_cycle


def with_head(sentence: Sentence, word: int, head: int) -> Sentence:
    """Attach `word` to `head`. A new root takes the old one as its dependent."""
    heads, labels = list(sentence.heads), list(sentence.labels)
    if head == ROOT:
        for old in (other for other, its in enumerate(sentence.heads) if its == ROOT):
            heads[old], labels[old] = word, "dep"
    heads[word] = head
    labels[word] = "root" if head == ROOT else "dep" if labels[word] == "root" else labels[word]
    if find_cycle(heads):
        name, head_name = sentence.words[word], sentence.words[head]
        raise CpmiError(
            f"“{head_name}” already depends on “{name}”, so it cannot be its head: that would be a cycle. "
            f"First give “{head_name}” another head, or make it the root."
        )
    return _edited(sentence, heads=tuple(heads), labels=tuple(labels))


def with_columns(
    sentence: Sentence, heads: Sequence[int | None], labels: Sequence[str], upos: Sequence[str]
) -> Sentence:
    """A whole table of corrections at once. A changed tag also says whether the word is punctuation."""
    for word, head in zip(sentence.words, heads, strict=True):
        if head is not None and not ROOT <= head < len(sentence):
            raise CpmiError(f"The head of “{word}” must be 0 (the root) or a word from 1 to {len(sentence)}.")
    if cycle := find_cycle(heads):
        chain = " → ".join(f"“{sentence.words[word]}”" for word in (*cycle, cycle[0]))
        raise CpmiError(f"These heads would form a cycle: {chain}. In a tree no word depends on itself.")
    tags = tuple("".join(tag.split()) or BLANK for tag in upos)
    before = zip(sentence.punctuation, sentence.upos, tags, strict=True)
    return _edited(
        sentence,
        heads=tuple(heads),
        labels=tuple("".join(label.split()) or BLANK for label in labels),
        upos=tags,
        punctuation=tuple(skipped if old == new else new == "PUNCT" for skipped, old, new in before),
    )


def with_words(sentence: Sentence, words: Sequence[str]) -> Sentence:
    """The same text, split another way. It has no tree until it is parsed again."""
    split = from_words(words)
    if "".join("".join(split.words).split()) != "".join("".join(sentence.words).split()):
        raise CpmiError("Only add or remove spaces here. To change the letters, edit the sentence itself.")
    return replace(split, space_after=spacing_in_text(split.words, sentence.text) or split.space_after)


def pasted(conllu: str) -> Sentence:
    sentences = read_text(conllu, "The pasted text").sentences
    if len(sentences) > 1:
        raise CpmiError(
            f"That is {len(sentences)} sentences; paste one, or upload the file on the Corpus page."
        )
    return _edited(sentences[0])


def to_link(sentence: Sentence) -> str:
    """The sentence as one value of a URL, so that a corrected tree can be shared."""
    flags = ("".join(map(str, map(int, column))) for column in (sentence.space_after, sentence.punctuation))
    columns = [sentence.words, *flags, sentence.upos, sentence.xpos, sentence.heads, sentence.labels]
    return json.dumps(columns, ensure_ascii=False, separators=(",", ":"))


def from_link(value: str, original: Sentence | None = None) -> Sentence:
    """With the `original` that was edited, its comments and other columns are kept."""
    try:
        words, spaces, skipped, upos, xpos, heads, labels = map(tuple, json.loads(value))
        "".join((*words, *upos, *xpos, *labels)).encode()
        if {len(column) for column in (spaces, skipped, upos, xpos, heads, labels)} != {len(words)}:
            raise ValueError
        if not (words and all(words)) or not all(head is None or type(head) is int for head in heads):
            raise ValueError
    except (ValueError, TypeError, RecursionError) as error:
        raise CpmiError("The tree in this link is damaged. Type or choose the sentence again.") from error
    flags = [tuple(flag == "1" for flag in column) for column in (spaces, skipped)]
    sentence = Sentence(words, flags[0], flags[1], upos, xpos, heads, labels)
    if original is not None and original.words == words:
        sentence = replace(original, punctuation=flags[1], upos=upos, xpos=xpos)
    return with_columns(sentence, heads, labels, upos)


def _edited(sentence: Sentence, **columns: tuple) -> Sentence:
    return replace(sentence, origin=Origin.EDITED, **columns)  # type: ignore[arg-type]
