"""The memory that a checkpoint takes in float32, against the size of its file. It runs on Linux.

python -m benchmarks.memory [MODEL]

On an AMD EPYC, above the libraries' 390 MB: SmolLM2 135M, a 16-bit file of 269 MB, holds 607 MB after a
sentence and 616 MB at the peak. Pythia 70M, a file of 166 MB, holds 352 MB and 439 MB.
"""

import sys
from pathlib import Path

from engine.models import hub
from engine.models.passage import span_of
from engine.models.pool import ModelPool
from engine.models.protocol import Passage
from engine.models.resolve import resolve_model
from engine.scoring.request import Request
from engine.treebank.load import load_treebank


def megabytes(field: str) -> float:
    """`VmRSS` is what this process holds now, and `VmHWM` the most that it has held."""
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields[field].split()[0]) * 1024 / 1e6


def main(name: str = "smollm2-135m") -> None:
    import transformers

    spec, sentence = resolve_model(name), load_treebank("demo").sentences[0]
    folder = hub.fetch(spec)
    size = sum(path.stat().st_size for path in folder.glob("*.safetensors")) / 1e6
    # The libraries take the same whatever the model, so they come before the start.
    getattr(transformers, transformers.AutoConfig.from_pretrained(folder).architectures[0])
    start = megabytes("VmRSS")
    scorer = ModelPool("cpu").scorer(spec)
    list(scorer.fill(Passage(span_of(sentence)), Request(spec, sentence).wanted))
    print(f"{name}: the file has {size:.0f} MB, and the libraries take {start:.0f} MB")
    for title, field in (("after a sentence", "VmRSS"), ("at the peak", "VmHWM")):
        taken = megabytes(field) - start
        print(f"{title}: {taken:.0f} MB, {taken / size:.2f} times the file")


if __name__ == "__main__":
    main(*sys.argv[1:])
