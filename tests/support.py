"""Helpers that tests in several folders use."""

import os
from pathlib import Path

import pytest

from engine.treebank.sentence import Sentence

REPOSITORY = Path(__file__).resolve().parents[1]
SHARED = REPOSITORY.parent / "shared"
INPUTS = REPOSITORY / "tests" / "inputs"


def unavailable(reason):
    """Skip on a user's machine; in CI, where everything must run, fail."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def sentence(words, heads="", labels="", upos="", **more):
    """A sentence from space-separated columns, with heads written as in a file: from 1, 0 for the root."""
    forms = tuple(words.split())
    blank = ("_",) * len(forms)
    return Sentence(
        words=forms,
        space_after=tuple(after not in ",.;!?" for after in (*forms[1:], "end")),
        punctuation=tuple(form in ",.;!?" for form in forms),
        upos=tuple(upos.split()) or blank,
        xpos=blank,
        heads=tuple(int(head) - 1 for head in heads.split()) or (None,) * len(forms),
        labels=tuple(labels.split()) or blank,
        **more,
    )
