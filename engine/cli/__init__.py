"""Thin commands over the functions that pages call."""
