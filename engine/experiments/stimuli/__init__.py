"""Sentences in items and conditions, scored and contrasted."""
