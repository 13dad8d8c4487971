"""One file an analysis: its table, its chart, and the sentences behind a mark."""
