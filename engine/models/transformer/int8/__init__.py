"""8-bit arithmetic for the BERT layouts.

Ordinary 8-bit quantisation changes many arcs, as does recomputing only a few positions for each pair. So
`bert_pass` rounds only the differences between a sentence's inputs, and `engine/trees/close_calls.py` finds
the pairs to compute again in float32. An error beyond its slack is rare, but can still change an arc.
"""
