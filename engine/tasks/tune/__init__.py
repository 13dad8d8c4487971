"""Tuning a recipe on one part of a treebank, and judging it on the rest."""
