"""Intervals, tests and corrections: arrays in, numbers out. Nothing here is random."""
