"""One rule a file. Each changes a `Tree` in place."""
