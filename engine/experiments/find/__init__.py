"""A construction's pairs of words, scored beside pairs that only look like them."""
