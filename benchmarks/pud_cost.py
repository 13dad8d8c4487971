"""What the paper's 20 languages would cost: python -m benchmarks.pud_cost

It counts the operations of every sentence exactly, and divides by the rate measured on a few of them.

On 2 cores of an Intel Xeon with AVX-512, it estimates 156 hours for multilingual BERT with --context 30, from
2.8 for English to 37 for Thai. Workers divide that, down to the slowest sentence's 19 minutes.
"""

import random

from benchmarks.plain_way import timed
from benchmarks.scoring import cold_score, tuned_operations
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring.request import Request, Settings, treebank_requests
from engine.tasks.replication.languages import PUBLISHED_CONTEXT
from engine.treebank.load import load_treebank
from tools.shipping import pud_treebanks

WORKERS = (1, 8, 64)
TIMED_SENTENCES = 4


def main() -> None:
    spec, pool = resolve_model("mbert"), ModelPool()
    pretrained = pool.scorer(spec).pretrained  # type: ignore[attr-defined]
    costs, totals = dict[Request, float](), {}
    for name in pud_treebanks():
        treebank = load_treebank(name)
        requests = treebank_requests(spec, treebank, range(len(treebank)), Settings(PUBLISHED_CONTEXT))
        costs |= {request: tuned_operations(pretrained, request) for request in requests}
        totals[name] = sum(costs[request] for request in requests)
    cheaper_half = sorted(costs, key=costs.__getitem__)[: len(costs) // 2]
    warm_up, *sample = random.Random(0).sample(cheaper_half, TIMED_SENTENCES + 1)
    cold_score(pool, warm_up)
    rate = sum(costs[request] for request in sample) / sum(timed(cold_score, pool, r)[0] for r in sample)
    print(f"{rate / 1e9:.0f} GFLOP/s; the costliest sentence takes {max(costs.values()) / rate / 60:.1f} min")
    for name, total in totals.items():
        print(f"{name}: {total / 1e15:.1f} PFLOP, {total / rate / 3600:.1f} h")
    for workers in WORKERS:
        print(f"All on {workers} such workers: {sum(totals.values()) / rate / workers / 3600:.1f} h")


if __name__ == "__main__":
    main()
