"""One sentence and its translations, in parallel treebanks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from engine.corpus.selection import Selection, sentence_id
from engine.corpus.study import Study, Survey
from engine.treebank.load import parallel_id
from engine.treebank.sentence import Sentence, Treebank

READABLE_WORDS = 9


def parallel_sentences(surveys: Sequence[Survey]) -> dict[str, Sentence]:
    """Those that every treebank has, in the first one's words. Scored ones come first, then short ones."""
    places = [_places(survey.study.treebank) for survey in surveys]
    scored = [set(survey.shared) for survey in surveys]
    sentences = surveys[0].study.treebank.sentences
    shared = {name: sentences[at] for name, at in places[0].items() if all(name in each for each in places)}
    ready = {name for name in shared if all(p[name] in s for p, s in zip(places, scored, strict=True))}
    order = sorted(shared, key=lambda name: (name not in ready, abs(len(shared[name]) - READABLE_WORDS)))
    return {name: shared[name] for name in order}


def only_translation(study: Study, shared_id: str) -> Study:
    index = _places(study.treebank)[shared_id]
    return replace(study, selection=Selection((sentence_id(study.treebank, index),)))


@lru_cache(maxsize=20)
def _places(treebank: Treebank) -> dict[str, int]:
    """From the id that a sentence shares with its translations to its place in this treebank."""
    return {parallel_id(sentence): index for index, sentence in enumerate(treebank.sentences)}
