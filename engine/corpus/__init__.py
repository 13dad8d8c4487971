"""Many sentences: selection, runs, comparison and the bootstrap."""
