"""`make packs`: compute the shipped packs that are missing or stale, then the counts and tables.

Patterns such as `demo/*` or `*/distilbert` limit both; `counts` skips the packs and redoes every count.
"""

import sys
import tempfile
from pathlib import Path

from engine.scoring.cache import SHIPPED_PACKS, ScoreCache
from tools import counts, shipping
from tools.doc_tables import rewrite_docs

if __name__ == "__main__":
    for written in shipping.build(SHIPPED_PACKS, sys.argv[1:]):
        print(written, flush=True)
    with tempfile.TemporaryDirectory() as empty:
        counts.rebuild(ScoreCache(Path(empty)), [] if "counts" in sys.argv else sys.argv[1:])
    rewrite_docs()
