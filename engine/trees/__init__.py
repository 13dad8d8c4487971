"""Decoders, baselines and tree metrics."""
