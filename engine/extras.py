"""The parts that a plain install leaves out for their size. Nothing stands in for one that is missing."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from engine.errors import CpmiError

# By the extra's name in pyproject.toml: its modules, and what to say without them.
EXTRAS = {
    "japanese": (("sudachipy", "sudachidict_small"), "Finding the words of Japanese text needs Sudachi"),
    "thai": (("pythainlp",), "Finding the words of Thai text needs PyThaiNLP"),
    "print": (("matplotlib", "typst"), "PDF, PNG and charts for print need Typst and Matplotlib"),
    "word2vec": (("gensim",), "Training or converting Word2Vec needs gensim, under Python 3.11 to 3.13"),
    "cluster": (("distributed",), "Several workers need Dask"),
}
_OWN_PIP = Path(".venv", "Scripts" if os.name == "nt" else "bin", "pip")


def missing_extra(name: str) -> str:
    """What is missing and how to install it, or nothing."""
    modules, need = EXTRAS[name]
    if all(map(find_spec, modules)):
        return ""
    pip = _OWN_PIP if Path(sys.prefix).name == ".venv" else "pip"
    return f'{need}. In the folder of CPMI Explorer, run: {pip} install -e ".[{name}]"'


def require_extra(name: str) -> None:
    if refusal := missing_extra(name):
        raise CpmiError(refusal)
