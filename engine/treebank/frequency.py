"""How common a word is in its language, from published counts and never from the user's data."""

import gzip
import json
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.paths import ASSETS

WORDFREQ, CC100 = "wordfreq 3 (Speer 2022)", "the vocabulary of XLM-R (Conneau et al. 2020)"
CC100_LIST = ASSETS / "frequencies.json.gz"  # written by `tools.frequencies`
RAREST = 1e-6  # wordfreq lists nothing rarer
LISTS_KEPT = 24
_LIST_NAMES = {"bs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}


def source_of(language: str) -> str:
    import wordfreq

    return WORDFREQ if _LIST_NAMES.get(language, language) in wordfreq.available_languages("small") else CC100


def probabilities(words: Iterable[str], language: str) -> NDArray[np.float64]:
    """Each word's share of running text, whatever its case. A word that is not listed gets `RAREST`.

    >>> probabilities(["The", "zyzzyva"], "en").round(6).tolist()
    [0.053703, 1e-06]
    """
    return np.fromiter(map(_lookup(language), words), np.float64)


@lru_cache(LISTS_KEPT)
def _lookup(language: str) -> Callable[[str], float]:
    import opencc
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    is_listed = source_of(language) == WORDFREQ
    listed = (
        wordfreq.get_frequency_dict(_LIST_NAMES.get(language, language), "small") if is_listed else _cc100()
    )
    simplify = opencc.OpenCC("t2s").convert if language == "zh" else str

    @lru_cache(2**14)
    def share(word: str) -> float:
        spelled = preprocess_text(simplify(word), language if is_listed else "en")
        return listed.get(spelled.strip("'’-"), RAREST)  # the lists have l' and 's without their apostrophes

    return share


@cache
def _cc100() -> dict[str, float]:
    return json.loads(gzip.decompress(CC100_LIST.read_bytes()))
