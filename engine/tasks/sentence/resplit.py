"""Splitting a sentence's letters into other words, and carrying its tree over."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from unicodedata import normalize

from engine.errors import CpmiError
from engine.treebank.blocks import FORM, ID
from engine.treebank.sentence import BLANK, ROOT, Origin, Sentence
from engine.treebank.standard import without_enhanced_graph
from engine.treebank.tags import looks_like_punctuation

Stretch = tuple[int, int]  # of the sentence's letters, counted without spaces


def with_words(sentence: Sentence, words: Sequence[str]) -> Sentence:
    """The same text, split another way; the sentence itself if that is how it is split.

    Untouched words keep all they have. A joined word takes the place of its part nearest the root. Of a word
    that is cut, the longest piece takes its place, and the others have no head yet.
    """
    pieces = [piece for word in words if (piece := "".join(normalize("NFC", word).split()))]
    letters = "".join(pieces)
    if letters != "".join("".join(sentence.words).split()):
        raise CpmiError("Only add or remove spaces here. To change the letters, edit the sentence itself.")
    old, new = _stretches(sentence.words), _stretches(pieces)
    if new == old:
        return sentence
    same = {stretch: word for word, stretch in enumerate(old)}
    kept = [same.get(stretch) for stretch in new]
    # Where the text has a space, which stays: within a joined word such as `New York`, or after a word.
    spaces = {end for (_, end), space in zip(old, sentence.space_after, strict=True) if space}
    for (start, _), word in zip(old, sentence.words, strict=True):
        spaces.update(start + end for _, end in _stretches(word.split())[:-1])
    spelled = [letter + " " * (end in spaces) for end, letter in enumerate(letters, 1)]
    forms = [
        "".join(spelled[slice(*at)]).rstrip() if was is None else sentence.words[was]
        for at, was in zip(new, kept, strict=True)
    ]
    space_after = tuple(end in spaces for _, end in new)
    skipped = [
        looks_like_punctuation(form) if was is None else sentence.punctuation[was]
        for form, was in zip(forms, kept, strict=True)
    ]
    heirs = [max(range(len(new)), key=lambda at: _claim(stretch, new[at], skipped[at])) for stretch in old]
    sources = {heirs[word]: word for word in sorted(range(len(old)), key=lambda word: _rank(sentence, word))}

    def carried(column: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            column[sources[at]]
            if at in sources and skipped[at] == sentence.punctuation[sources[at]]
            else BLANK
            for at in range(len(new))
        )

    heads = (sentence.heads[sources[at]] if at in sources else None for at in range(len(new)))
    return replace(
        sentence,
        words=tuple(forms),
        space_after=space_after,
        punctuation=tuple(skipped),
        upos=carried(sentence.upos),
        xpos=carried(sentence.xpos),
        heads=tuple(head if head is None or head == ROOT else heirs[head] for head in heads),
        labels=carried(sentence.labels),
        origin=Origin.EDITED,
        rows=_rows(sentence, forms, kept, space_after),
    )


def same_words(old: Sentence, new: Sentence) -> dict[int, int]:
    """The new place of each word that a new split leaves alone."""
    places = {stretch: word for word, stretch in enumerate(_stretches(new.words))}
    return {word: places[stretch] for word, stretch in enumerate(_stretches(old.words)) if stretch in places}


def split_text(sentence: Sentence) -> str:
    """For the user to correct: a space stands between words, and nowhere else."""
    return " ".join("".join(word.split()) for word in sentence.words)


def _stretches(words: Sequence[str]) -> list[Stretch]:
    return list(pairwise(accumulate((len("".join(word.split())) for word in words), initial=0)))


def _claim(old: Stretch, new: Stretch, is_punctuation: bool) -> tuple[bool, bool, int]:
    shared = min(old[1], new[1]) - max(old[0], new[0])
    return shared > 0, not is_punctuation, shared


def _rank(sentence: Sentence, word: int) -> tuple[bool, int]:
    """Higher is nearer the root. Punctuation comes last, unless a word hangs from it."""
    depth, head = 0, sentence.heads[word]
    while head is not None and head != ROOT:
        depth, head = depth + 1, sentence.heads[head]
    return not sentence.punctuation[word] or word in sentence.heads, -depth


def _rows(
    sentence: Sentence, forms: list[str], kept: list[int | None], spaces: Sequence[bool]
) -> tuple[tuple[str, ...], ...]:
    """The file's rows of the untouched words, and of the multiword tokens that are untouched as a whole."""
    if not (rows := without_enhanced_graph(sentence).rows):
        return ()
    words = [row for row in rows if "-" not in row[ID]]
    spans = ((row, row[ID].split("-")) for row in rows if "-" in row[ID])
    tokens = {int(first) - 1: (row, range(int(first) - 1, int(last))) for row, (first, last) in spans}
    new = []
    for at, (form, was, space) in enumerate(zip(forms, kept, spaces, strict=True)):
        if was is None:
            misc = BLANK if space else "SpaceAfter=No"
            new.append((str(at + 1), form, *[BLANK] * 7, misc, *[BLANK] * (len(words[0]) - 10)))
            continue
        if was in tokens and all(part in kept for part in tokens[was][1]):
            token, parts = tokens[was]
            new.append((f"{at + 1}-{at + len(parts)}", *token[FORM:]))
        new.append((str(at + 1), *words[was][FORM:]))
    return tuple(new)
