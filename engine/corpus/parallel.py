"""Parallel treebanks, whose sentences are translations of each other and share their ids."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from engine.corpus.selection import Selection, sentence_id
from engine.corpus.study import Study, Survey
from engine.errors import CpmiError
from engine.treebank.load import parallel_id
from engine.treebank.sentence import Sentence, Treebank

READABLE_WORDS = 9
_LAST_NUMBER = re.compile(r"\d{1,9}$")


def translations(lead: Treebank, other: Treebank) -> dict[int, int]:
    """From a sentence's place in `lead` to its translation's. Empty unless the two are parallel."""
    ours, theirs = _places(lead), _places(other)
    shared = {at: theirs[name] for name, at in ours.items() if name in theirs}
    has_own_ids = (len(ours), len(theirs)) == (len(lead), len(other))
    is_parallel = has_own_ids and 2 * len(shared) > min(len(lead), len(other))
    return shared if is_parallel and not (_is_numbered(ours) and len(lead) != len(other)) else {}


def translated(study: Study, lead: Treebank, indices: Iterable[int]) -> Study:
    """The study on the translations of these sentences of `lead`."""
    places = translations(lead, study.treebank)
    ids = tuple(sentence_id(study.treebank, places[index]) for index in indices if index in places)
    if not ids:
        raise CpmiError(f"{study.treebank.name} has no translation of the chosen sentences of {lead.name}.")
    return replace(study, selection=Selection(ids))


def in_translation(study: Study, treebank: Treebank) -> Study:
    """The same study, on the translations of the sentences that it selects."""
    chosen = study.selection.indices(study.treebank, study.settings.seed)
    return translated(replace(study, treebank=treebank), study.treebank, chosen)


def parallel_sentences(lead: Treebank, surveys: Sequence[Survey]) -> dict[str, Sentence]:
    """The sentences of `lead` that every treebank has. Scored ones come first, then short ones."""
    places = [_places(survey.study.treebank) for survey in surveys]
    shared = {
        name: lead.sentences[at] for name, at in _places(lead).items() if all(name in each for each in places)
    }
    waiting = {
        name for name in shared for p, s in zip(places, surveys, strict=True) if p[name] in s.obstacles
    }
    order = sorted(shared, key=lambda name: (name in waiting, abs(len(shared[name]) - READABLE_WORDS)))
    return {name: shared[name] for name in order}


def only_translation(study: Study, shared_id: str) -> Study:
    index = _places(study.treebank)[shared_id]
    return replace(study, selection=Selection((sentence_id(study.treebank, index),)))


def _is_numbered(places: dict[str, int]) -> bool:
    """Ids such as s1, s2, s3 are shared by treebanks that have nothing to do with each other."""
    ends = ((_LAST_NUMBER.search(name), at) for name, at in places.items())
    return 2 * sum(bool(end and int(end[0]) in (at, at + 1)) for end, at in ends) > len(places)


@lru_cache(maxsize=24)
def _places(treebank: Treebank) -> dict[str, int]:
    """From the id that a sentence shares with its translations to its place in this treebank."""
    return {parallel_id(sentence): index for index, sentence in enumerate(treebank.sentences)}
