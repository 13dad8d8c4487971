"""How near typed text's words are to UD's: `python -m benchmarks.word_splitting TREEBANK[:SPLIT] ...`.

Word F1 is 0.81 on UD_Chinese-GSDSimp@r2.16:dev, 0.87 on UD_Chinese-PUD, 0.98 on UD_Japanese-GSD@r2.16:dev,
0.88 on UD_Japanese-PUD@r2.5 (an older standard) and 0.81 on UD_Thai-PUD. The dictionaries and rules were
chosen on these same treebanks, so other text may do a little worse.
"""

import sys
from collections.abc import Sequence
from itertools import accumulate, pairwise

from engine.treebank.load import load_treebank
from engine.treebank.normalize import normalize_sentence
from engine.treebank.sentence import Treebank
from engine.treebank.typed import from_text


def word_f1(treebank: Treebank) -> float:
    """A word is right if it starts and ends where the treebank's does."""
    right = total = 0
    for sentence in map(normalize_sentence, treebank.sentences):
        spaced = zip(sentence.words, sentence.space_after, strict=True)
        text = "".join(f"{word} " if space else word for word, space in spaced)
        gold, found = _spans(sentence.words), _spans(from_text(text, treebank.language).words)
        right, total = right + len(gold & found), total + len(gold) + len(found)
    return 2 * right / total


def _spans(words: Sequence[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate((len(word.replace(" ", "")) for word in words), initial=0)))


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        name, _, split = argument.partition(":")
        print(f"{name}\t{word_f1(load_treebank(name, split or 'test')):.3f}")
