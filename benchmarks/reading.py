"""Reading a treebank with every check, against the `conllu` library: python -m benchmarks.reading

In processor time on 2 cores of an AMD EPYC, English PUD takes 0.11 s and EWT's training file 0.98 s, which is
5.1 and 4.3 times as fast. `conllu` also parses features, which we leave as text.
"""

import time
import timeit
from functools import partial

import conllu

from engine.treebank.load import load_treebank
from engine.treebank.reader import read_text
from engine.treebank.writer import to_conllu


def main() -> None:
    for name, split in (("UD_English-PUD", "test"), ("UD_English-EWT", "train")):
        text = to_conllu(load_treebank(name, split).sentences)
        ours, theirs = (
            min(timeit.repeat(read, "import gc; gc.enable()", time.process_time, repeat=2, number=1))
            for read in (partial(read_text, text, name), partial(conllu.parse, text))
        )
        print(f"{name} {split}: {ours:.2f} s, conllu {theirs:.2f} s, {theirs / ours:.1f}× as fast")


if __name__ == "__main__":
    main()
