"""Colours that mean the same everywhere. They stay apart for colour-blind readers (Okabe and Ito; Tol)."""

import colorsys
import string
import zlib

INK, GREY, PAPER, HIGHLIGHT = "#1f2933", "#7b8794", "#ffffff", "#f0c000"
MATCH, MISS = "#0072b2", "#d55e00"
LOWEST, HIGHEST = "#eef5fa", "#4aa3dc"  # of a chart's cells, which bear dark numbers
UNSEEN = "rgba(0,0,0,0)"  # for marks that only catch clicks
CONDITIONS = (MATCH, MISS, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999933")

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
    "frequency": "#5f6b7a",
    "recipe-en": "#332288",
}
_OTHERS = ("#2a9fc9", "#ee6677", "#5aa84f", "#ccbb44", "#9970ab", "#aa3377", "#ee8866", "#77aadd", "#8c6d62")
_SHADES = (1, 0.65, 1.35)  # of a colour's lightness


def model_colour(name: str) -> str:
    """It depends on the name alone, so a model keeps its colour whichever others are shown.

    A number at its end counts along the colours, so that no two of a model's layers share one.
    """
    name = name.partition(":weights=")[0]  # a recipe keeps its colour while its sliders move
    if name in _MODELS:
        return _MODELS[name]
    stem = name.rstrip(string.digits)
    place = zlib.crc32(stem.encode(errors="replace")) + int(name[len(stem) :][-9:] or 0)
    shade, colour = divmod(place % (len(_SHADES) * len(_OTHERS)), len(_OTHERS))
    hue, lightness, saturation = colorsys.rgb_to_hls(
        *(part / 255 for part in bytes.fromhex(_OTHERS[colour][1:]))
    )
    parts = colorsys.hls_to_rgb(hue, min(lightness * _SHADES[shade], 0.8), saturation)
    return "#" + bytes(round(255 * part) for part in parts).hex()
