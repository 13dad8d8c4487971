"""Colours that mean the same everywhere. They stay apart for colour-blind readers (Okabe and Ito; Tol)."""

import zlib

INK, GREY, PAPER, HIGHLIGHT = "#1f2933", "#7b8794", "#ffffff", "#f0c000"
MATCH, MISS = "#0072b2", "#d55e00"

_MODELS = {
    "distilbert": "#009e73",
    "bert-base": "#cc79a7",
    "mbert": "#e69f00",
    "distilgpt2": "#56b4e9",
    "bart-base": "#7a5fd0",
    "bert-large": "#a83268",
    "roberta": "#999933",
    "gpt2": "#4477aa",
    "pythia-70m": "#228833",
    "word2vec": "#a6761d",
    "reference": "#44aa99",
    "adjacent": GREY,
    "random": "#b8c0c9",
    "lengthmatched": "#9a8f85",
}
_OTHERS = ("#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#ee8866", "#77aadd", "#aaaa00")


def model_colour(name: str) -> str:
    """It depends on the name alone, so a model keeps its colour whichever others are shown."""
    return _MODELS.get(name) or _OTHERS[zlib.crc32(name.encode(errors="replace")) % len(_OTHERS)]
