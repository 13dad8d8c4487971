"""Noticing that a text is not in the language chosen for it."""

from functools import cache, lru_cache
from typing import Any

from engine.treebank.catalogue import entries
from engine.treebank.normalize import one_line
from engine.treebank.sentence import Treebank
from engine.treebank.typed import languages

PLAINLY = 100  # times as likely as the chosen language; names and single words stay below it
_COMMON_WEIGHT = 4  # where a short text fits several languages, one with a PUD treebank is the better guess
READ = 2000  # characters
SENTENCES_READ = 20
_OUR_CODES = {"no": "nb"}


@lru_cache(maxsize=256)
def other_language(text: str, chosen: str) -> str | None:
    """The code of the language that the text is in, if that is plainly not the chosen one."""
    ranked = _identifier().rank(one_line(text[:READ]))
    chances = {_OUR_CODES.get(code, code): chance for code, chance in ranked}
    if chosen not in chances or max(chances.values()) < PLAINLY * chances[chosen]:
        return None
    common = {entry.code for entry in entries() if entry.name.endswith("-PUD")}
    return max(chances, key=lambda code: chances[code] * (_COMMON_WEIGHT if code in common else 1))


def language_of(text: str) -> str:
    """English, unless it is plainly another language."""
    return other_language(text[:READ], "en") or "en"


def treebank_language(treebank: Treebank) -> str:
    """What the catalogue or the file's name says, or else what its sentences look like."""
    spread = treebank.sentences[:: 1 + len(treebank) // SENTENCES_READ]
    return treebank.language or language_of(" ".join(sentence.text for sentence in spread))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(
        [code for code in identifier.labels if _OUR_CODES.get(code, code) in languages()]
    )
    return identifier
