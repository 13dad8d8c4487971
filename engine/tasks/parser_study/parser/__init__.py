"""A greedy arc-eager parser. In this package words count from 1, and 0 is the root."""
