"""Finding the words of Chinese, Japanese and Thai. Each library is imported when it is first needed."""

import os
from collections.abc import Callable
from functools import cache

import regex

from engine.extras import require_extra

# A segmenter takes a run of text without spaces, and gives pieces as long as its words.
Segmenter = Callable[[str], list[str]]

_CLASSIFIERS = "个位种件次本条座名只张家项些部场份批届所片段辆首篇块年月日天岁"
_COUNTED = regex.compile(
    rf"([第这那每哪]?[一二两三四五六七八九十百千万几多]+|[这那每哪该各])([{_CLASSIFIERS}])"
)
_THAI_PREFIXES = ("การ", "ความ")  # they make nouns, which UD keeps whole


def _chinese() -> Segmenter:
    import opencc
    import rjieba

    # jieba's dictionary is in simplified characters. Only the lengths of its words are used.
    simplify = cache(opencc.OpenCC("t2s").convert)

    def cut(text: str) -> list[str]:
        pieces: list[str] = []
        for word in rjieba.cut("".join(simplify(character)[:1] or character for character in text)):
            if word == "们" and pieces:  # UD keeps the plural on its noun, and a number off its classifier
                pieces[-1] += word
            else:
                pieces += counted.groups() if (counted := _COUNTED.fullmatch(word)) else [word]
        return pieces

    return cut


def _japanese() -> Segmenter:
    require_extra("japanese")
    import sudachipy

    tokenizer = sudachipy.Dictionary(dict="small").tokenizer("A")  # the short units, which are UD's
    return lambda text: [morpheme.surface() for morpheme in tokenizer.tokenize(text)]


def _thai() -> Segmenter:
    require_extra("thai")
    os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")  # or importing it makes a folder in the user's home
    from pythainlp.corpus import thai_icu_words
    from pythainlp.tokenize.newmm import segment
    from pythainlp.util import Trie

    words = Trie(thai_icu_words())  # nearer to UD than the default list, which holds whole phrases

    def cut(text: str) -> list[str]:
        pieces: list[str] = []
        for word in segment(text, words):
            if pieces and (pieces[-1] in _THAI_PREFIXES or len(word) == 1):  # a lone letter is part of a name
                pieces[-1] += word
            else:
                pieces.append(word)
        return pieces

    return cut


def _korean() -> Segmenter:
    return lambda text: [text]  # UD's Korean words are what stands between spaces and punctuation


SEGMENTERS = {"zh": cache(_chinese), "ja": cache(_japanese), "th": cache(_thai), "ko": cache(_korean)}
