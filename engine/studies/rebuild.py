"""`make packs`: compute the shipped packs that are missing or stale, then the counts drawn from them.

Patterns such as `demo/*` or `*/distilbert` limit the packs; `counts` skips them all.
"""

import sys
import tempfile
from pathlib import Path

from engine.scoring import shipping
from engine.scoring.cache import SHIPPED_PACKS, ScoreCache
from engine.studies import replication_counts

if __name__ == "__main__":
    for written in shipping.build(SHIPPED_PACKS, sys.argv[1:]):
        print(written, flush=True)
    with tempfile.TemporaryDirectory() as empty:
        replication_counts.rebuild(ScoreCache(Path(empty)))
