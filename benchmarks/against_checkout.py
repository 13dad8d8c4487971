"""This checkout's float32 against another's, in turn, on 20-word sentences of English PUD.

python -m benchmarks.against_checkout FOLDER [--model M ...] [--sentences 3]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.plain_way import processor
from benchmarks.scoring import pud_sentences

MODELS = ("gpt2", "HuggingFaceTB/SmolLM2-135M", "distilbert")
# Only the public interface is sure to be the same in both.
SCORER = """
import json, sys, time, cpmi_explorer
for line in sys.stdin:
    started, used = time.perf_counter(), time.process_time()
    scored = cpmi_explorer.score(*json.loads(line), words=True, device="cpu")
    times = time.perf_counter() - started, time.process_time() - used
    print(json.dumps([*times, scored.cpmi.tolist()]), flush=True)
"""


def start(stack: ExitStack, checkout: Path) -> subprocess.Popen:
    own = {"PYTHONPATH": str(checkout), "CPMI_CACHE": stack.enter_context(tempfile.TemporaryDirectory())}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", SCORER]
    return stack.enter_context(subprocess.Popen(command, cwd=checkout, env=os.environ | own, **pipes))  # type: ignore[call-overload]


def ask(scorer: subprocess.Popen, text: str, model: str) -> list:
    print(json.dumps([text, model]), file=scorer.stdin, flush=True)
    return json.loads(scorer.stdout.readline() if scorer.stdout else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", action="append")
    parser.add_argument("--sentences", type=int, default=3)
    options = parser.parse_args()
    # With another last mark, these are in no shipped pack.
    warm_up, *texts = (" ".join([*each.words[:-1], "!"]) for each in pud_sentences(20, options.sentences + 1))
    print(processor())
    with ExitStack() as stack:
        scorers = [start(stack, folder.resolve()) for folder in (options.folder, Path(__file__).parents[1])]
        for model in options.model or MODELS:
            for scorer in scorers:
                ask(scorer, warm_up, model)
            runs = [[ask(scorer, text, model) for scorer in scorers] for text in texts]
            (old, old_used), (new, new_used) = np.mean([[each[:2] for each in run] for run in runs], axis=0)
            difference = max(np.nanmax(np.abs(np.subtract(theirs[2], ours[2]))) for theirs, ours in runs)
            print(
                f"{model}: there {old:.2f} s, here {new:.2f} s a sentence, {old / new:.2f}× "
                f"({old_used / new_used:.2f}× by processor time); largest difference {difference:.0e}",
                flush=True,
            )


if __name__ == "__main__":
    main()
