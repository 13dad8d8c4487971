"""Writes the word list for the languages that wordfreq lacks, from XLM-R's vocabulary.

Its tokenizer holds each piece's probability in CC-100, a corpus of 100 languages. A word belongs to about one
of them, so its probability there is taken to be 100 times as high.
"""

import gzip
import json
import math
from collections import defaultdict
from pathlib import Path

import regex
from huggingface_hub import hf_hub_download

from engine.models.catalogue import CATALOGUE
from engine.treebank.frequency import CC100_LIST

LEAST = 2e-4  # a rarer word is as good as unlisted to a baseline
SPECIAL_PIECES = 4
# A piece is a word if it follows a space, or is of a script that has none.
WORD = regex.compile(r"▁([\p{L}\p{M}]+)|([\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Han}]+)")


def main() -> None:
    spec = CATALOGUE["xlm-r"]
    tokenizer = Path(hf_hub_download(spec.source, "tokenizer.json", revision=spec.revision))
    shares: dict[str, float] = defaultdict(float)
    for piece, log_probability in json.loads(tokenizer.read_bytes())["model"]["vocab"][SPECIAL_PIECES:]:
        if word := WORD.fullmatch(piece):
            shares[(word[1] or word[2]).casefold()] += math.exp(log_probability) * spec.language_count
    kept = {word: float(f"{share:.2g}") for word, share in sorted(shares.items()) if share >= LEAST}
    CC100_LIST.write_bytes(gzip.compress(json.dumps(kept, ensure_ascii=False).encode(), mtime=0))


if __name__ == "__main__":
    main()
