"""How many pieces a model will cut a word into, known without loading it. For estimates of time only."""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from engine.models import hub
from engine.models.spec import ModelSpec

WORDS_REMEMBERED = 50_000
# From each code point on, the pieces that a character adds to a word: about multilingual BERT's on PUD.
_SCRIPTS = (
    (0x0000, 0.07),  # plain Latin
    (0x0080, 1.0),  # Latin with accents
    (0x0370, 0.18),  # Greek, Cyrillic
    (0x0530, 0.28),  # Hebrew, Arabic, the scripts of India
    (0x0E00, 0.65),  # Thai
    (0x2E80, 0.75),  # Chinese, Japanese, Korean
)


def piece_counter(spec: ModelSpec) -> Callable[[str], float]:
    """By the model's own tokenizer once that is on this machine, and until then by the word's script."""
    folder = hub.folder_on_disk(spec) if spec.source else None
    return _counter(folder / "tokenizer.json") if folder else _guess


@lru_cache(maxsize=4)
def _counter(file: Path) -> Callable[[str], float]:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(str(file))
    except Exception:  # all that it raises; older models have no such file, and loading reports a damaged one
        return _guess
    tokenizer.no_padding()

    @lru_cache(WORDS_REMEMBERED)
    def count(word: str) -> float:
        return max(1, len(tokenizer.encode(f" {word}", add_special_tokens=False)))

    return count


@lru_cache(WORDS_REMEMBERED)
def _guess(word: str) -> float:
    return 1 + sum(_SCRIPTS[bisect(_SCRIPTS, ord(c), key=lambda row: row[0]) - 1][1] for c in word[1:])
