"""Sentences, treebank files, the catalogue and downloads."""
