"""What the multilingual parser learns from, and what is kept back to measure it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.errors import CpmiError
from engine.progress import Progress, silent
from engine.treebank.catalogue import entries
from engine.treebank.contractions import merge_contractions
from engine.treebank.load import load_treebank, parallel_id
from engine.treebank.normalize import normalize_word
from engine.treebank.sentence import BLANK, Sentence, Treebank

HELD_OUT = 100
_DEV_FILES = (
    "UD_Chinese-GSDSimp",
    "UD_Dutch-Alpino",
    "UD_French-GSD",
    "UD_German-GSD",
    "UD_Japanese-GSD",
    "UD_Russian-GSD",
    "UD_Spanish-GSD",
)
_OTHER_RELEASE = {"UD_Japanese-PUD": "UD_Japanese-PUD@r2.5"}
_ENGLISH_STEP = 8  # EWT is ten times the size of the others, so every eighth sentence is taken
_HARD_DRAWS = {"th": 3, "zh": 2, "ko": 2}  # no related language in the data helps these
_SPLIT_AS_UD_DOES = ("en", "zh", "ja", "th")  # typed text in these is cut at contractions too


@dataclass(frozen=True)
class Source:
    name: str
    language: str
    train: Sequence[Sentence]
    held_out: Sequence[Sentence] = ()
    draws: int = 1  # how often an epoch sees each sentence


def load_sources(progress: Progress = silent) -> list[Source]:
    names = [_OTHER_RELEASE.get(entry.name, entry.name) for entry in entries() if entry.name.endswith("-PUD")]
    english = load_treebank("UD_English-EWT", "train", progress=progress)
    return [
        Source(english.name, english.language, english.sentences[::_ENGLISH_STEP]),
        *parallel_sources([load_treebank(name, progress=progress) for name in names]),
        *(lone_source(load_treebank(f"{name}@r2.16", "dev", progress=progress)) for name in _DEV_FILES),
    ]


def parallel_sources(treebanks: Sequence[Treebank], held_out: int = HELD_OUT) -> list[Source]:
    """Keep the same sentences back in every language, so that none is learnt from its translation."""
    shared = set(map(parallel_id, treebanks[0].sentences))
    kept = set(sorted(shared, key=_by_document)[:held_out])
    sources = []
    for treebank in treebanks:
        if set(map(parallel_id, treebank.sentences)) != shared:
            raise CpmiError(f"{treebank.name} does not have the sentences of {treebanks[0].name}.")
        train = [one for one in treebank.sentences if parallel_id(one) not in kept]
        rest = [one for one in treebank.sentences if parallel_id(one) in kept]
        draws = _HARD_DRAWS.get(treebank.language, 1)
        sources.append(Source(treebank.name, treebank.language, train, rest, draws))
    return sources


def lone_source(treebank: Treebank, held_out: int = HELD_OUT) -> Source:
    """Keep back sentences spread evenly through the file."""
    kept = {number * len(treebank) // held_out for number in range(held_out)}
    train = [one for place, one in enumerate(treebank.sentences) if place not in kept]
    rest = [treebank.sentences[place] for place in sorted(kept)]
    return Source(treebank.name, treebank.language, train, rest)


def both_forms(sentence: Sentence, language: str) -> tuple[Sentence, Sentence]:
    """With the treebank's words, and with the words that typing it would give.

    Label subtypes and XPOS differ from treebank to treebank, so neither is learnt.
    """
    labels = tuple(label.partition(":")[0] for label in sentence.labels)
    gold = replace(sentence, labels=labels, xpos=(BLANK,) * len(sentence))
    typed = gold if language in _SPLIT_AS_UD_DOES else merge_contractions(gold)
    return gold, replace(typed, words=tuple(map(normalize_word, typed.words)))


def _by_document(sent_id: str) -> tuple[bytes, str]:
    """A fixed shuffle that keeps a document together: its id is the first six characters of a sentence's."""
    return hashlib.sha256(sent_id[:6].encode()).digest(), sent_id
