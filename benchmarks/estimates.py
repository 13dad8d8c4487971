"""Estimated waits against real ones: python -m benchmarks.estimates

Each is the first estimate of a fresh process, before it has timed any scoring. Loading is not timed.

On 2 cores of an AMD EPYC, the five estimates ran from 26% under the real time to 1% over it.
"""

import tempfile
from pathlib import Path

from benchmarks.plain_way import processor, timed
from benchmarks.scoring import cold_score, pud_sentences
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.cost import Stopwatch
from engine.scoring.processor_rate import product_rate
from engine.scoring.request import Request, Settings, treebank_requests
from engine.scoring.service import ScoreService
from engine.tasks.replication.languages import PUBLISHED_CONTEXT
from engine.treebank.load import load_treebank
from tools.shipping import pud_treebanks

# Model, language, settings, the sentences' words, and how many.
CASES = (
    ("distilbert", "English", Settings(), 22, 3),
    ("distilbert", "English", Settings(precision="int8"), 22, 3),
    ("gpt2", "English", Settings(), 22, 8),
    ("mbert", "Finnish", Settings(PUBLISHED_CONTEXT), 8, 1),
    ("mbert", "Korean", Settings(precision="int8"), 12, 1),
)


def main() -> None:
    print(f"{processor()}; one product runs at {product_rate() / 1e9:.0f} GFLOP/s")
    pool = ModelPool("cpu")
    for model, language, settings, words, count in CASES:
        spec, treebank = resolve_model(model), load_treebank(f"UD_{language}-PUD")
        chosen = [index for index, each in enumerate(treebank.sentences) if len(each) == words][:count]
        requests = treebank_requests(spec, treebank, chosen, settings)
        cold_score(pool, Request(spec, pud_sentences(9, 1)[0], settings))
        with tempfile.TemporaryDirectory() as empty:
            service = ScoreService(ScoreCache(Path(empty), packs=Path(empty)), pool)
            estimate, (real, _) = service.stopwatch.seconds(requests), timed(service.score_corpus, requests)
        print(
            f"{model}, {language}, {settings.precision}, context {settings.context}: estimated "
            f"{estimate:.1f} s, took {real:.1f} s ({estimate / real - 1:+.0%})"
        )
    spec, settings = resolve_model("mbert"), Settings(PUBLISHED_CONTEXT)
    treebanks = map(load_treebank, pud_treebanks())
    requests = [r for each in treebanks for r in treebank_requests(spec, each, range(len(each)), settings)]
    print(f"All of PUD: estimated {Stopwatch().seconds(requests) / 3600:.0f} h; compare benchmarks.pud_cost")


if __name__ == "__main__":
    main()
