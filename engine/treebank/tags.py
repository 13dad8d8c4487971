"""Part-of-speech tags, and which words are punctuation."""

import unicodedata
from functools import lru_cache

from engine.treebank.sentence import BLANK, PENN_PUNCTUATION

# CONJ is UD version 1's name for CCONJ.
_UNIVERSAL = "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_PENN_WORDS = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB $ # ADD AFX GW HYPH NFP XX"
)
UNIVERSAL_TAGS = frozenset(_UNIVERSAL.split())
PENN_TAGS = PENN_PUNCTUATION | frozenset(_PENN_WORDS.split())
PENN_OPENERS = frozenset({"``", "`", "-LRB-", "-LSB-", "-LCB-"})
PENN_CLOSERS = frozenset({"''", "-RRB-", "-RSB-", "-RCB-"})
# Unicode calls these punctuation, but they are read aloud, and UD tags them SYM or CCONJ.
_SPOKEN = frozenset("%‰‱٪％#＃&＆@＠*＊/／\\§¶†‡′″")


def looks_like_punctuation(word: str) -> bool:
    """For words that have no tag we know."""
    if word in PENN_OPENERS or word in PENN_CLOSERS:
        return True
    return all(unicodedata.category(mark)[0] == "P" and mark not in _SPOKEN for mark in word)


@lru_cache(maxsize=8192)
def read_tags(fourth: str, fifth: str) -> tuple[str, str, bool | None]:
    """UPOS, XPOS and whether they mean punctuation (None: they do not say), from a row's tag columns."""
    if (upos := fourth.upper()) in UNIVERSAL_TAGS:
        return upos, fifth, upos == "PUNCT"
    xpos = fourth if fifth == BLANK else fifth
    if fourth in PENN_PUNCTUATION or xpos in PENN_PUNCTUATION:
        return BLANK, xpos, True
    return BLANK, xpos, False if xpos in PENN_TAGS else None
