"""Noticing that the chosen language or model does not suit a sentence, and what would."""

from dataclasses import dataclass

from engine.models.defaults import DEFAULT_MODEL, MULTILINGUAL_MODEL, default_model
from engine.models.language_fit import language_warning
from engine.models.resolve import title_of
from engine.scoring.scores import Scores
from engine.tasks.sentence.input import Choice
from engine.treebank.detect import other_language
from engine.treebank.typed import languages


@dataclass(frozen=True)
class Mismatch:
    reason: str
    language: str  # the code to use; empty if the chosen one is right
    model: str  # the name to use; likewise

    @property
    def remedy(self) -> str:
        return " and ".join(filter(None, (languages().get(self.language), title_of(self.model))))


def mismatch(choice: Choice, scores: Scores) -> Mismatch | None:
    """For text of no treebank. Its language is checked even before `scores` are computed."""
    spec, sentence = scores.spec, choice.sentence
    if choice.treebank:
        return None
    if found := other_language(sentence.text, choice.language):
        reason = f"This text looks like {languages()[found]} ({found}), not {languages()[choice.language]}."
        return Mismatch(reason, found, "" if spec.reads(found) else default_model(found))
    if reason := language_warning([spec], choice.language):
        return Mismatch(reason, "", default_model(choice.language))
    unknown = set(scores.table.unknown if scores.table else ()) & set(sentence.scored)
    if 2 * len(unknown) <= len(sentence.scored) or spec.language_count:
        return None
    # Word2Vec and the LSTMs have small vocabularies; a transformer fails only at another script.
    model = DEFAULT_MODEL if choice.language == "en" and not spec.source else MULTILINGUAL_MODEL
    return Mismatch(
        f"{spec.title} does not know most of these words. Use {title_of(model)} ({model}).", "", model
    )
