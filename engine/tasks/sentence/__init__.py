"""One sentence: its input, reference tree, edits, explanation and files."""
