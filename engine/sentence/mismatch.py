"""Noticing that the chosen language or model does not suit a sentence, and what would."""

from dataclasses import dataclass

from engine.models.catalogue import DEFAULT_MODEL, MULTILINGUAL_MODEL
from engine.models.resolve import title_of
from engine.scoring.scores import Scores
from engine.sentence.input import Choice
from engine.treebank.detect import other_language
from engine.treebank.typed import languages


@dataclass(frozen=True)
class Mismatch:
    reason: str
    language: str  # the code to use
    model: str  # the name to use
    remedy: str  # what changes, such as "German and Multilingual BERT"

    def __str__(self) -> str:
        return f"{self.reason} Use {self.remedy}: language {self.language}, model {self.model}."


def mismatch(choice: Choice, scores: Scores) -> Mismatch | None:
    """The language is told from the text alone, so `scores` need not be computed yet."""
    spec, sentence = scores.spec, choice.sentence
    found = None if choice.treebank else other_language(sentence.text, choice.language)
    unknown = set(scores.table.unknown if scores.table else ()) & set(sentence.scored)
    mostly_unknown = 2 * len(unknown) > len(sentence.scored)
    model = spec.name
    if found and not spec.reads(found):
        model = MULTILINGUAL_MODEL
    elif mostly_unknown and not found and not spec.name.startswith(MULTILINGUAL_MODEL):
        # Word2Vec and the LSTMs have small vocabularies; a transformer fails only at another script.
        model = DEFAULT_MODEL if choice.language == "en" and not spec.source else MULTILINGUAL_MODEL
    changes = [languages()[found]] if found else []
    changes += [title_of(model)] if model != spec.name else []
    if not changes:
        return None
    reason = (
        f"This text looks like {languages()[found]}, not {languages()[choice.language]}."
        if found
        else f"{spec.title} does not know most of these words."
    )
    return Mismatch(reason, found or choice.language, model, " and ".join(changes))
