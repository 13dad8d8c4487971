"""Why the parser is below the published UAS on Latin: one change at a time, three seeds each.

python -m benchmarks.latin_gap [TREEBANK]

On Latin-Perseus r1.3, the test UAS is 54.99 as in the study, 58.72 without labels, and 65.98 with grammatical
case in the tags; the paper prints 56.47 and 60.69. Latin marks subject and object by case, which UPOS does
not show, and the paper does not say whether its parser predicted labels or which tags it saw. The test file
also has no punctuation. The study keeps one parser for all languages, so that they can be compared.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.tasks.parser_study.parser.arc_eager import attachment_score, parse, train
from engine.tasks.parser_study.parser.encoding import Vocabulary
from engine.tasks.parser_study.splits import load_splits
from engine.treebank.sentence import BLANK, Sentence

CASE = slice(7, 8)  # in Perseus's positional tags


def with_case(sentence: Sentence) -> Sentence:
    tags = zip(sentence.upos, sentence.xpos, strict=True)
    return replace(sentence, upos=tuple(tag + positional[CASE] for tag, positional in tags))


CHANGES: dict[str, Callable[[Sentence], Sentence]] = {
    "as in the study": lambda sentence: sentence,
    "without labels": lambda sentence: replace(sentence, labels=(BLANK,) * len(sentence)),
    "with case in the tags": with_case,
}


def main(source: str = "UD_Latin-Perseus@r1.3") -> None:
    splits = load_splits(source)
    for name, change in CHANGES.items():
        parts = [list(map(change, part)) for part in (splits.train, splits.dev, splits.test)]
        corpus, *held_out = map(Vocabulary.of(parts[0]).encode, parts)
        models = (train(corpus, seed) for seed in range(3))
        scores = [[attachment_score(parse(model, each), each) for each in held_out] for model in models]
        dev, test = 100 * np.mean(scores, axis=0)
        print(f"{name}: dev {dev:.2f}, test {test:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
