"""Many sentences: selection, runs and comparison."""
