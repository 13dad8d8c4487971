"""One file an analysis, each returning a tidy DataFrame."""
