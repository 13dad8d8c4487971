"""A linguist's own question: a construction found in a treebank, or sentences written for the purpose."""
