"""`cpmi stimuli` against minicons 0.3.39, on a file of BLiMP with a cold cache: speed, and agreement.

python -m benchmarks.stimuli FILE [--pairs 1000] [--model gpt2 ...] [--processor-time]

minicons is no dependency of ours: pip install --no-deps minicons==0.3.39 wonderwords

On the 1,000 pairs of anaphor_gender_agreement and 2 cores of an AMD EPYC, GPT-2 takes 16.2 s against
minicons' 43.1 s, and DistilBERT 66.2 s against 139.5 s. Log-probabilities agree to 0.001 where the words do.
We read can't as ca and n't, and minicons as three words, which changes a masked model's figure.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np
import torch

from benchmarks.plain_way import processor
from engine.models import hub
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.scoring.cache import ScoreCache
from engine.scoring.service import ScoreService
from engine.tasks.stimuli import tables, verdicts
from engine.tasks.stimuli.design import read_stimuli
from engine.tasks.stimuli.measures import measure

BATCH = 32
TURN = 250  # pairs; the two take turns, so that a drift in the machine's speed meets both
Scorer = Callable[[list[str]], list[float]]  # from lines of the file to each sentence's log-probability


def minicons(spec: ModelSpec) -> Scorer:
    library = import_module("minicons.scorer")
    kind, options = (
        (library.IncrementalLMScorer, {"bos_token": True})
        if spec.left_to_right
        else (library.MaskedLMScorer, {"PLL_metric": "within_word_l2r"})
    )
    scorer = kind(str(hub.fetch(spec)), "cpu")
    scorer.tokenizer.batch_encode_plus = scorer.tokenizer  # transformers 5 dropped that name

    def score(lines: list[str]) -> list[float]:
        texts = sentences(lines)
        batches = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
        with torch.inference_mode():
            scored = [scorer.sequence_score(each, lambda x: x.sum(0).item(), **options) for each in batches]
        return [value for batch in scored for value in batch]

    return score


def ours(spec: ModelSpec, folder: Path) -> Scorer:
    service = ScoreService(ScoreCache(folder))

    def score(lines: list[str]) -> list[float]:
        """All that the command does: reading, splitting words, scoring, saving to the cache, contrasts."""
        outcome = measure(service, read_stimuli("\n".join(lines).encode(), "pairs"), [spec])
        tables.contrasts(outcome)
        verdicts.accuracy(outcome)
        return outcome.rows["log_probability"].tolist()

    return score


def sentences(lines: list[str]) -> list[str]:
    return [json.loads(line)[side] for line in lines for side in ("sentence_good", "sentence_bad")]


def compare(spec: ModelSpec, lines: list[str], clock: Callable[[], float]) -> None:
    warm_up = [json.dumps({"sentence_good": "The dog barks.", "sentence_bad": "The dog bark."})]
    seconds, values = [0.0, 0.0], (list[float](), list[float]())
    with tempfile.TemporaryDirectory() as folder:
        scorers = minicons(spec), ours(spec, Path(folder))
        for scorer in scorers:
            scorer(warm_up)
        for start in range(0, len(lines), TURN):
            for side, scorer in enumerate(scorers):
                started = clock()
                values[side].extend(scorer(lines[start : start + TURN]))
                seconds[side] += clock() - started
    gaps = np.abs(np.subtract(*values))
    same_words = np.array(["'" not in text and "-" not in text for text in sentences(lines)])
    print(
        f"{spec.title}: minicons {seconds[0]:.1f} s, ours {seconds[1]:.1f} s, "
        f"{seconds[0] / seconds[1]:.2f}× as fast. Largest difference {gaps[same_words].max():.5f} in the "
        f"{same_words.sum():,} sentences without an apostrophe or a hyphen, and {gaps.max():.5f} in all."
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--model", action="append")
    parser.add_argument("--processor-time", action="store_true", help="for a machine that is not idle")
    options = parser.parse_args()
    lines = options.file.read_text(encoding="utf-8").splitlines()[: options.pairs]
    print(f"{len(lines):,} pairs of {options.file.name}; {processor()}")
    for name in options.model or ["gpt2", "distilbert"]:
        compare(
            resolve_model(name), lines, time.process_time if options.processor_time else time.perf_counter
        )


if __name__ == "__main__":
    main()
