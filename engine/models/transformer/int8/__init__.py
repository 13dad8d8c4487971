"""8-bit arithmetic for the BERT layouts. docs/performance.md tells how it works."""
