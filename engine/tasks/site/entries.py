"""The site's sentences, each under its models."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import CpmiError, TooLongError, log
from engine.models.defaults import default_model
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.progress import Progress
from engine.scoring.service import ScoreService
from engine.tasks.lesson.worked import MOST_EXAMPLES, example_choice
from engine.tasks.sentence.input import Choice, demo
from engine.tasks.sentence.options import NO_PARSER, Options
from engine.tasks.sentence.result import Result, examine
from engine.tasks.sentence.ticket import Ticket
from engine.treebank.sentence import Sentence, Treebank

DEMO_MODELS = ("distilbert", "bert-large", "gpt2", "word2vec")  # their scores ship
BASELINE = "frequency"


@dataclass(frozen=True)
class Entry:
    name: str  # in a link
    results: Sequence[Result]
    is_example: bool

    @property
    def sentence(self) -> Sentence:
        return self.results[0].sentence

    @property
    def default(self) -> Result:
        """The first model that reads its language, or else the first."""
        models = (each for each in self.results if not each.spec.is_baseline)
        return next((each for each in models if each.spec.reads(each.choice.language)), self.results[0])


def scored_entries(
    examples: Treebank | None, models: Sequence[ModelSpec], service: ScoreService, progress: Progress
) -> list[Entry]:
    """The examples, and then the demo. With no `models`, an example gets the one that suits its language."""
    own = _examples(examples) if examples else {}
    ours = {each.sent_id: example_choice(each, demo()) for each in demo().sentences}
    choices, wanted = own | ours, {}
    for name, choice in choices.items():
        defaults = [default_model(choice.language)] if name in own else DEMO_MODELS
        specs = (*(models or map(resolve_model, defaults)), resolve_model(BASELINE))
        wanted[name] = list(dict.fromkeys(specs))

    # A model at a time, so that each is loaded once.
    work = sorted(((spec, name) for name in wanted for spec in wanted[name]), key=lambda pair: pair[0].name)
    results = {}
    for done, (spec, name) in enumerate(work):
        progress("Scoring", done, len(work))
        choice = choices[name]
        options = Options(text=choice.sentence.text, model=spec, reference=NO_PARSER)
        try:
            results[spec, name] = examine(
                choice, options, lambda asked: Ticket(service.score(asked, progress))
            )
        except TooLongError as error:
            raise CpmiError(f"Example {choice.index + 1}: {error}") from error
    return [Entry(name, [results[spec, name] for spec in wanted[name]], name in own) for name in choices]


def _examples(file: Treebank) -> dict[str, Choice]:
    if len(file) > MOST_EXAMPLES:
        log.warning("The site shows the first %d of the %d examples.", MOST_EXAMPLES, len(file))
    shown = file.sentences[:MOST_EXAMPLES]
    return {f"own-{at}": example_choice(sentence, file) for at, sentence in enumerate(shown, 1)}
