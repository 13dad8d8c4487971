"""int8 with settling against the float32 tables that ship for English PUD.

python -m benchmarks.int8_agreement [--share 0.1] [--model mbert]

The slack was chosen on the first half of the treebank, so these sentences come from the second. Each group is
a seeded draw. DistilBERT has most of them, and the long ones, since the others cost two to six times as much.

On 2 cores of an AMD EPYC with AVX2:

Model                Sentences  Words  Arcs   Same: Eisner, Prim  Nats off: median, most  Pairs redone
DistilBERT           115        8-35   1,949  1,949  1,949        0.006  0.23             4.8%
DistilBERT           10         36-59  351    351    351          0.006  0.17             2.7%
BERT base            30         8-29   476    476    475          0.003  0.38             8.4%
mBERT                25         8-29   382    382    382          0.007  0.36             7.9%
mBERT, context 30    20         8-20   228    228    228          0.008  0.24             8.0%
"""

import argparse
import random
from collections import Counter
from typing import NamedTuple

import numpy as np

from benchmarks.plain_way import processor
from benchmarks.scoring import cold_score
from engine.models.resolve import resolve_model
from engine.scoring.request import Settings, treebank_requests
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from engine.trees.decoding import ALL_DECODINGS


class Group(NamedTuple):
    model: str
    context: int
    words: range
    size: int


GROUPS = (
    Group("distilbert", 0, range(8, 36), 115),
    Group("distilbert", 0, range(36, 200), 10),
    Group("bert-base", 0, range(8, 30), 30),
    Group("mbert", 0, range(8, 30), 25),
    Group("mbert", 30, range(8, 21), 20),
)
UNTUNED = range(500, 1000)


def scored(service: ScoreService, group: Group, share: float) -> list[tuple[Scores, Scores]]:
    """Each sentence in float32 and in int8."""
    spec, treebank = resolve_model(group.model), load_treebank("UD_English-PUD")
    fitting = [index for index in UNTUNED if len(treebank.sentences[index]) in group.words]
    exact = service.lookup(treebank_requests(spec, treebank, fitting, Settings(group.context)))
    rounded = treebank_requests(spec, treebank, fitting, Settings(group.context, precision="int8"))
    shipped = [pair for pair in zip(exact, rounded, strict=True) if pair[0].complete]
    drawn = random.Random(0).sample(shipped, group.size)[: max(1, round(share * group.size))]
    return [(scores, cold_score(service.pool, request)) for scores, request in drawn]


def tally(pairs: list[tuple[Scores, Scores]]) -> Counter:
    counts: Counter = Counter()
    for exact, rounded in pairs:
        gold = exact.sentence.edges
        counts.update(gold=len(gold), edges=len(exact.edges()))
        for decoding in ALL_DECODINGS:
            theirs, ours = exact.edges(decoding), rounded.edges(decoding)
            counts[decoding, "same"] += len(theirs & ours)
            counts[decoding, "gained"] += len(gold & ours) - len(gold & theirs)
    return counts


def report(title: str, pairs: list[tuple[Scores, Scores]]) -> None:
    counts, errors, settled = tally(pairs), [], []
    for exact, rounded in pairs:
        entries = exact.request.wanted & ~np.eye(len(exact.sentence), dtype=bool)
        errors += np.abs(exact.matrix - rounded.matrix)[entries].tolist()
        if rounded.table and rounded.table.rounded is not None:
            settled += (~rounded.table.rounded[entries]).tolist()
    eisner, prim = (counts[each, "same"] for each in ALL_DECODINGS if str(each).endswith("sum/signed"))
    print(
        f"{title}: {len(pairs)} sentences of up to {max(len(each.sentence) for each, _ in pairs)} words; of "
        f"{counts['edges']} edges, {eisner} the same under Eisner and {prim} under Prim; error median "
        f"{np.median(errors):.3f}, 99th percentile {np.quantile(errors, 0.99):.3f}, "
        f"largest {max(errors):.2f} nats; {np.mean(settled):.1%} of the pairs recomputed",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of each group's sentences")
    parser.add_argument("--model", help="only this model's groups")
    options, service, everything = parser.parse_args(), ScoreService(), []
    print(processor())
    for group in (each for each in GROUPS if options.model in (None, each.model)):
        report(f"{group.model}, context {group.context}", pairs := scored(service, group, options.share))
        everything += pairs
    report("All", everything)
    counts = tally(everything)
    for decoding in ALL_DECODINGS:
        same, gained = counts[decoding, "same"] / counts["edges"], counts[decoding, "gained"] / counts["gold"]
        print(f"{decoding}: {same:.2%} of the edges the same, UUAS {gained:+.4f}")


if __name__ == "__main__":
    main()
