"""The one road from a sentence to its trees, for the page, `cpmi parse` and Python alike."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import CpmiError, log
from engine.jobs.job import Ticket
from engine.models.catalogue import CATALOGUE, parser_for
from engine.models.language_fit import language_warning
from engine.models.passage import context_of
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.models.trained.parser_facts import accuracy_note, trained_on
from engine.models.trained.weights_file import read_info
from engine.progress import progress_bar
from engine.schemes.labels import count_labels, not_ud_warning
from engine.schemes.options import Options
from engine.schemes.transform import transform_sentence, with_ud_version
from engine.scoring.request import DEFAULT_SETTINGS, Request, Settings
from engine.scoring.scores import Scores, decoding_for
from engine.scoring.service import ScoreService
from engine.tasks.sentence.input import Choice, choose, choose_words, demo, in_file
from engine.tasks.sentence.mismatch import Mismatch, mismatch
from engine.tasks.sentence.trees import scorable
from engine.treebank.reader import read_treebank
from engine.treebank.sentence import BLANK, Sentence, Treebank
from engine.trees.decoding import DEFAULT_DECODING, Decoding

OUR_PARSER = "reference"  # the shipped parser that suits the language
_UD_SAMPLE = 200  # sentences enough to tell UD v1 from v2


@dataclass(frozen=True)
class Setup:
    """All that a result depends on, besides the sentence."""

    spec: ModelSpec
    decoding: Decoding = DEFAULT_DECODING
    settings: Settings = DEFAULT_SETTINGS
    before: str = ""
    after: str = ""
    rules: tuple[str, ...] = ()
    parser: str = OUR_PARSER  # for a sentence without heads: a parser's name, or `none`


@dataclass(frozen=True)
class Result:
    """Where the worker does the scoring, it fills in as the tickets' jobs go on."""

    choice: Choice
    setup: Setup
    parse: Ticket | None
    model: Ticket

    @property
    def annotated(self) -> Sentence:
        """The sentence with its own tree or the parser's, which is what edits start from."""
        parse = self.parse
        return parse.scores.parsed() if parse and parse.scores.complete else scorable(self.choice.sentence)

    @property
    def sentence(self) -> Sentence:
        """The same under the chosen scheme, which is what the model is scored against."""
        if not self.setup.rules:
            return self.annotated
        others = self.choice.treebank.sentences[:_UD_SAMPLE] if self.choice.treebank else ()
        options = with_ud_version(Options(), others) if others else Options(ud_version=2)
        return transform_sentence(self.annotated, self.setup.rules, options)

    @property
    def scores(self) -> Scores:
        scores = self.model.scores
        return Scores(replace(scores.request, sentence=self.sentence)) if scores.spec.is_baseline else scores

    @property
    def drawable(self) -> list[Scores]:
        """The scores, if there is a tree in them yet."""
        scores = self.scores
        if scores.spec.copies_tree and not scores.sentence.has_tree:
            return []
        return [scores] if scores.complete or scores.has_pairs else []

    @property
    def mismatch(self) -> Mismatch | None:
        return mismatch(self.choice, self.model.scores)

    @property
    def warnings(self) -> list[str]:
        """What makes these trees mean less than they seem to."""
        found = self.mismatch
        warnings = [found.reason] if found else []
        language = (found and found.language) or self.choice.language
        warnings += (
            language_warning([each.scores.spec], language) for each in (self.model, self.parse) if each
        )
        if unknown := self.model.scores.unknown_words:
            words = ", ".join(f"“{word}”" for word in dict.fromkeys(unknown))
            warnings.append(f"{self.setup.spec.title} does not know {words}, so scores there mean little.")
        sentence = self.sentence
        if sentence.has_tree and (spare := len(sentence.scored) - 1 - len(sentence.edges)) > 0:
            warnings.append(
                f"The {sentence.noun} tree is in {spare + 1} parts. UUAS counts only the arcs within them, "
                "while the model has to join them all."
            )
        if self.setup.rules and (warning := not_ud_warning(count_labels([self.annotated]), "this sentence")):
            warnings.append(warning)
        return list(filter(None, dict.fromkeys(warnings)))


def examine(choice: Choice, setup: Setup, score: Callable[[Request], Ticket]) -> Result:
    """`score` computes a request at once, or hands it to the worker."""
    decoding_for(setup.spec, setup.decoding)  # refuses now what would fail after the scoring
    treebank = choice.treebank or Treebank("", (choice.sentence,))
    if setup.spec.is_parser and choice.sentence.has_tree and choice.index in trained_on(setup.spec, treebank):
        raise CpmiError(
            f"{setup.spec.title} was trained on this sentence, so it is not scored on it. "
            "Choose another model, or a sentence from a test split."
        )
    contexts = choice.context(setup.before), choice.context(setup.after)
    if choice.treebank and not any(contexts):
        contexts = context_of(choice.treebank.sentences, choice.index, setup.settings.context)
    parser, parse = parser_for(choice.language) if setup.parser == OUR_PARSER else setup.parser, None
    if parser != "none" and all(head is None for head in choice.sentence.heads):
        spec = resolve_model(parser)
        if not spec.is_parser:
            raise CpmiError(f"{spec.title} is not a parser; use reference, spacy:PIPELINE or none.")
        parse = score(Request(spec, choice.sentence))
    request = Request(setup.spec, choice.sentence, setup.settings, *contexts)
    return Result(choice, setup, parse, score(request))


def tree_file(reference: str) -> Path | None:
    """The treebank file that a reference names, if it names no parser."""
    path = Path(os.path.expanduser(reference))  # noqa: PTH111 (it never raises)
    if reference in ("none", *CATALOGUE):
        return None
    if not os.path.isfile(path):  # noqa: PTH113
        return path if ".conll" in path.name.lower() else None
    try:
        read_info(path)
    except CpmiError:
        return path
    return None


def choose_now(
    given: str | Sentence, language: str, reference: str | None, already_split: bool, normalize: bool
) -> tuple[Choice, str | None]:
    """For a command or a call: the sentence, and the parser that `reference` names, if it names no file.

    A named `reference` replaces even the demo's tree.
    """
    if isinstance(given, str):
        choice = choose(given, language, [demo()], already_split=already_split)
    else:
        choice = choose_words(given, language, [demo()])
    if reference and (file := tree_file(reference)):
        choice, reference = in_file(choice, read_treebank(file), language), None
    elif reference:
        size = len(choice.sentence)
        bare = replace(choice.sentence, heads=(None,) * size)
        if reference != "none":  # a parser brings its own tags
            bare = replace(bare, upos=(BLANK,) * size, xpos=(BLANK,) * size)
        choice = replace(choice, sentence=bare)
    return choice.normalized() if normalize else choice, reference


def examine_now(service: ScoreService, choice: Choice, setup: Setup, parser: str | None) -> Result:
    """For callers who wait. With no `parser`, ours runs only for a baseline that needs a tree."""
    setup = replace(setup, parser=parser or (OUR_PARSER if setup.spec.copies_tree else "none"))
    with progress_bar() as progress:
        result = examine(choice, setup, lambda request: Ticket(service.score(request, progress)))
    if result.parse and (accuracy := accuracy_note(spec := result.parse.scores.spec, choice.language)):
        log.info("%s predicted the reference tree. %s", spec.title, accuracy)
    for warning in result.warnings:
        log.warning("%s", warning)
    return result
