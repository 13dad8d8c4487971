"""Searches over 10,000 scored sentences: python -m benchmarks.find [COPIES]

The sentences are English PUD's, ten times with a changed last word, and the tables are random: no model runs.

On 2 cores of an AMD EPYC, from the pattern to the interval: the first search takes 2.8 s, as it reads the
scores from disk. Later ones take 0.2 s for 1,980 pairs, 0.4 s for 12,340, and 2.4 s for all 177,250 arcs.
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpus_redraw import MODELS, cached_treebank
from engine.corpus.study import Analyst, Study
from engine.scoring.cache import ScoreCache
from engine.scoring.service import ScoreService
from engine.tasks.find.finding import Question, find
from engine.tasks.find.pattern import parse_pattern
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Treebank

SEARCHES = (
    ("pattern { V -[nsubj]-> S; N [upos=NOUN]; S << N; N << V }", ("S", "V")),
    ("pattern { V -[obl]-> N; N -[case]-> P }", ("V", "P")),
    ("pattern { V -> S }", ("V", "S")),
)


def timed_search(analyst: Analyst, treebank: Treebank, text: str, pair: tuple[str, str]) -> str:
    wall, processor = time.perf_counter(), time.process_time()
    pairs = len(
        find(analyst, Question(Study(treebank, MODELS[:1]), parse_pattern(text), pair)).search.matches
    )
    seconds = f"{time.perf_counter() - wall:.2f} s ({time.process_time() - processor:.2f} s of processor)"
    return f"{seconds}, {pairs:,} pairs: {text}"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        treebank = cached_treebank(folder, int(sys.argv[1]) if sys.argv[1:] else 10, MODELS[:1])
        analyst = Analyst(ScoreService(ScoreCache(folder / "cache")))
        timed_search(analyst, load_treebank("demo"), *SEARCHES[0])  # imports, and the compiled decoder
        print(f"{len(treebank):,} sentences.")
        print("First, with the tables read from disk:", timed_search(analyst, treebank, *SEARCHES[0]))
        for search in (*SEARCHES[1:], SEARCHES[0]):
            print("Then:", timed_search(analyst, treebank, *search))


if __name__ == "__main__":
    main()
