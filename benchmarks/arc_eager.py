"""One training of the parser on one core, beside the same parser in plain Python.

python -m benchmarks.arc_eager [TREEBANK]

On English EWT r1.3 (204,586 words), in processor time on a busy AMD EPYC: 15 epochs take 22 s and 0.58 GB.
One epoch takes 1.3 s, and 194 s in plain Python.
"""

import resource
import sys
import time

from benchmarks.plain_arc_eager import PlainParser
from engine.tasks.parser_study.parser.arc_eager import EPOCHS, attachment_score, parse, train
from engine.tasks.parser_study.parser.encoding import Vocabulary
from engine.tasks.parser_study.parser.weights import SLOTS_USED
from engine.tasks.parser_study.splits import load_splits


def main(source: str = "UD_English-EWT@r1.3") -> None:
    splits = load_splits(source)
    vocabulary = Vocabulary.of(splits.train)
    corpus, test = vocabulary.encode(splits.train), vocabulary.encode(splits.test)
    train(vocabulary.encode(splits.train[:1]), seed=0)  # compiles, or loads the compiled code
    print(f"{splits.name}: {len(corpus.forms):,} training words; processor time")

    start = time.process_time()
    weights = train(corpus, seed=0)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    uas = attachment_score(parse(weights, test), test)
    print(f"compiled, {EPOCHS} epochs: {seconds:.1f} s, peak memory {peak / 1e9:.2f} GB, UAS {100 * uas:.2f}")

    start = time.process_time()
    weights = train(corpus, seed=0, epochs=1)
    compiled = time.process_time() - start
    print(f"compiled, 1 epoch: {compiled:.1f} s, {weights.counts[SLOTS_USED]:,} features")

    start = time.process_time()
    parser = PlainParser(corpus)
    parser.train(seed=0, epochs=1)
    plain = time.process_time() - start
    print(f"plain Python, 1 epoch: {plain:.1f} s, {len(parser.weights):,} features")
    print(f"compiled is {plain / compiled:.0f} times as fast")


if __name__ == "__main__":
    main(*sys.argv[1:])
