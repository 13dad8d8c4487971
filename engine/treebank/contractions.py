"""A treebank's tree over the words that people type: French `du`, where the treebank has `de le`."""

import unicodedata

from engine.treebank.sentence import ROOT, Sentence


def merge_contractions(sentence: Sentence) -> Sentence:
    """Join multiword tokens, and words that touch letter to letter, as Arabic's clitics do.

    A joined word takes the head, label and tags of its part that is nearest the root, so a tree stays a tree.
    """
    groups = _written_words(sentence)
    place = {word: number for number, (parts, _) in enumerate(groups) for word in parts} | {ROOT: ROOT}
    tops = [min(parts, key=lambda word: _depth(sentence, word)) for parts, _ in groups]
    heads = (sentence.heads[top] for top in tops)
    return Sentence(
        words=tuple(form for _, form in groups),
        space_after=tuple(sentence.space_after[parts[-1]] for parts, _ in groups),
        punctuation=tuple(all(sentence.punctuation[word] for word in parts) for parts, _ in groups),
        upos=tuple(sentence.upos[top] for top in tops),
        xpos=tuple(sentence.xpos[top] for top in tops),
        heads=tuple(None if head is None else place[head] for head in heads),
        labels=tuple(sentence.labels[top] for top in tops),
        sent_id=sentence.sent_id,
        origin=sentence.origin,
    )


def _written_words(sentence: Sentence) -> list[tuple[range, str]]:
    ranges = ((row[0].split("-"), row[1]) for row in sentence.rows if "-" in row[0])
    tokens = {int(first) - 1: (int(last), form) for (first, last), form in ranges}
    groups: list[tuple[range, str]] = []
    start = 0
    while start < len(sentence):
        end, form = tokens.get(start, (start + 1, sentence.words[start]))
        if groups and not sentence.space_after[start - 1] and _touch(groups[-1][1], form):
            parts, before = groups.pop()
            start, form = parts.start, before + form
        groups.append((range(start, end), form))
        start = end
    return groups


def _touch(left: str, right: str) -> bool:
    return all(unicodedata.category(character)[0] in "LMN" for character in (left[-1], right[0]))


def _depth(sentence: Sentence, word: int) -> int:
    depth, head = 0, sentence.heads[word]
    while head is not None and head != ROOT:
        depth, head = depth + 1, sentence.heads[head]
    return depth
