"""The tuned path against the plain way, on 20-word sentences of English PUD with a cold cache.

python -m benchmarks.scoring [--model M ...] [--sentences 3] [--device cuda] [--precision int8 ...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.plain_way import plain_table, processor, timed
from engine.models import hub
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.models.transformer.linear import OneDnnLinear, onednn_helps
from engine.models.transformer.mask_plan import plan_masked
from engine.models.transformer.pretrained import Pretrained
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request, Settings
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Sentence


def pud_sentences(words: int, count: int) -> list[Sentence]:
    return [sentence for sentence in load_treebank("UD_English-PUD").sentences if len(sentence) == words][
        :count
    ]


def plain_model(name: str, device: torch.device) -> Any:
    folder = hub.fetch(resolve_model(name))
    return transformers.AutoModelForMaskedLM.from_pretrained(folder, dtype=torch.float32).eval().to(device)


def product_rate(device: torch.device, onednn: bool) -> float:
    """Operations a second of a float32 product of a feed-forward layer's shape, kept up for a second."""
    rows = 1024 if device.type == "cpu" else 32768
    inputs, weight = torch.randn(rows, 768, device=device), torch.randn(3072, 768, device=device)
    multiply = OneDnnLinear(weight, None) if onednn else lambda x: x @ weight.T
    multiply(inputs)[0, 0].item()
    count, started = 0, time.perf_counter()
    while time.perf_counter() - started < 1:
        multiply(inputs)[0, 0].item()
        count += 1
    return count * 2 * rows * weight.numel() / (time.perf_counter() - started)


def tuned_operations(pretrained: Pretrained, request: Request) -> float:
    """Those of the weight products that the tuned path performs, and no others."""
    framed, hidden = pretrained.frame(request.passage), pretrained.hidden_size
    plan = plan_masked(framed.bounds, request.wanted)
    a_token = (24 * (pretrained.layer_count - 1) - 6) * hidden**2
    a_read = 26 * hidden**2 + 2 * hidden * pretrained.model.config.vocab_size
    return len(plan.masks) * len(framed.ids) * a_token + len(plan.input) * a_read


def cold_score(pool: ModelPool, request: Request) -> Scores:
    with tempfile.TemporaryDirectory() as empty:
        return ScoreService(ScoreCache(Path(empty), packs=Path(empty)), pool).score(request)


def compare(name: str, count: int, device: str, precisions: list[str]) -> None:
    spec, pool, sentences = resolve_model(name), ModelPool(device), pud_sentences(20, count)
    pretrained: Pretrained = pool.scorer(spec).pretrained  # type: ignore[attr-defined]
    plain, mask_id = plain_model(name, pretrained.device), pretrained.splitter.tokenizer.mask_token_id
    warm_up = Request(spec, pud_sentences(6, 1)[0])
    plain_table(plain, pretrained.frame(warm_up.passage), mask_id)
    cold_score(pool, warm_up)
    for precision in precisions:
        cold_score(pool, Request(spec, pud_sentences(12, 1)[0], Settings(precision=precision)))
    others: dict[str, list[tuple[float, Scores]]] = {precision: [] for precision in precisions}
    plain_seconds = tuned_seconds = operations = error = 0.0
    trees, rates = [], []
    for sentence in sentences:  # in turn, so that a busy moment hits both ways
        request = Request(spec, sentence)
        seconds, table = timed(plain_table, plain, pretrained.frame(request.passage), mask_id)
        plain_seconds += seconds
        rates.append(product_rate(pretrained.device, onednn_helps(pretrained.device, torch.float32)))
        seconds, scores = timed(cold_score, pool, request)
        tuned_seconds += seconds
        operations += tuned_operations(pretrained, request)
        error = max(error, float(np.nanmax(np.abs(scores.table.values - table))))
        trees.append(scores.edges())
        for precision, runs in others.items():
            runs.append(timed(cold_score, pool, Request(spec, sentence, Settings(precision=precision))))
    rate = operations / tuned_seconds
    print(
        f"{name}: plain {plain_seconds / count:.2f} s, tuned {tuned_seconds / count:.2f} s a sentence, "
        f"{plain_seconds / tuned_seconds:.1f}×; {rate / 1e9:.0f} GFLOP/s, "
        f"{rate / np.mean(rates):.0%} of the fastest "
        f"product and {rate / product_rate(pretrained.device, False):.0%} of torch's default; "
        f"largest difference {error:.0e}"
    )
    for precision, runs in others.items():
        same = sum(len(scores.edges() & tree) for (_, scores), tree in zip(runs, trees, strict=True))
        seconds = sum(seconds for seconds, _ in runs)
        print(
            f"  {precision}: {seconds / count:.2f} s, {tuned_seconds / seconds:.2f}× float32 and "
            f"{plain_seconds / seconds:.1f}× the plain way; {same} of {sum(map(len, trees))} edges the same"
        )


def peak_memory(words: int, precision: str) -> None:
    """Of a whole `cpmi parse` process with DistilBERT."""
    text = " ".join([word for sentence in pud_sentences(20, 10) for word in sentence.words][:words])
    with tempfile.TemporaryDirectory() as empty:
        command = ["env", f"CPMI_CACHE={empty}", str(Path(sys.executable).with_name("cpmi")), "parse", text]
        command += ["--precision", precision]
        *_, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"distilbert, {precision}, {words} words: peak memory {peak / 1e9:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append")
    parser.add_argument("--sentences", type=int, default=3)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--precision", action="append", default=[], help="also time this one against float32")
    parser.add_argument("--memory", action="store_true", help="measure peak memory instead")
    options = parser.parse_args()
    print(processor())
    for precision in (options.precision or ["float32"]) if options.memory else ():
        for words in (20, 60):
            peak_memory(words, precision)
    for name in () if options.memory else options.model or ("distilbert", "bert-base", "mbert"):
        compare(name, options.sentences, options.device, options.precision)


if __name__ == "__main__":
    main()
