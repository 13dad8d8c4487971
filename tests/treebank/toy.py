"""A published treebank of two sentences, and another file to pass off as it."""

import hashlib

from engine.treebank.catalogue import Entry, PublishedFile
from tests.support import INPUTS

TWO = (INPUTS / "crlf.conllu").read_bytes()
THREE = (INPUTS / "multiword_tokens.conllu").read_bytes()
FILE = "en_toy-ud-test.conllu"
PUBLISHED = PublishedFile(FILE, len(TWO), "sha256:" + hashlib.sha256(TWO).hexdigest())
TOY = Entry("UD_English-Toy", "r2.7", "English", "en", "CC BY-SA 4.0", {"test": PUBLISHED})


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
