"""The one road from a sentence to its trees, for the page, `cpmi parse` and Python alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.errors import CpmiError
from engine.models.catalogue import parser_for
from engine.models.defaults import default_model
from engine.models.language_fit import language_warning
from engine.models.passage import context_of
from engine.models.spec import ModelSpec
from engine.models.trained.parser_facts import trained_on
from engine.schemes.labels import count_labels, not_ud_warning
from engine.schemes.options import Options as RuleOptions
from engine.schemes.transform import transform_sentence, with_ud_version
from engine.scoring.request import PIECES, WORDS, Request, Settings
from engine.scoring.scores import Scores, decoding_for
from engine.tasks.given_models import specs_of
from engine.tasks.sentence.input import Choice
from engine.tasks.sentence.mismatch import Mismatch, mismatch
from engine.tasks.sentence.options import NO_PARSER, OUR_PARSER, Options
from engine.tasks.sentence.ticket import Ticket
from engine.tasks.sentence.trees import scorable
from engine.tasks.studies import decoding_of
from engine.treebank.sentence import Sentence, Treebank
from engine.trees.decoding import Decoding

_UD_SAMPLE = 200  # sentences enough to tell UD v1 from v2


@dataclass(frozen=True)
class Result:
    """Where the worker does the scoring, it fills in as the tickets' jobs go on."""

    choice: Choice
    options: Options
    parse: Ticket | None
    model: Ticket

    @property
    def spec(self) -> ModelSpec:
        return self.model.known.spec

    @property
    def decoding(self) -> Decoding:
        return decoding_of(self.options)

    @property
    def annotated(self) -> Sentence:
        """The sentence with its own tree or the parser's, which is what edits start from."""
        parse = self.parse
        return parse.scores.parsed() if parse and parse.scores.complete else scorable(self.choice.sentence)

    @property
    def sentence(self) -> Sentence:
        """The same under the chosen scheme, which is what the model is scored against."""
        if not self.options.scheme:
            return self.annotated
        others = self.choice.treebank.sentences[:_UD_SAMPLE] if self.choice.treebank else ()
        how = with_ud_version(RuleOptions(), others) if others else RuleOptions(ud_version=2)
        return transform_sentence(self.annotated, self.options.scheme, how)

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
            warnings.append(f"{self.spec.title} does not know {words}, so scores there mean little.")
        sentence = self.sentence
        if sentence.has_tree and (spare := len(sentence.scored) - 1 - len(sentence.edges)) > 0:
            warnings.append(
                f"The {sentence.noun} tree is in {spare + 1} parts. UUAS counts only the arcs within them, "
                "while the model has to join them all."
            )
        if self.options.scheme and (
            warning := not_ud_warning(count_labels([self.annotated]), "this sentence")
        ):
            warnings.append(warning)
        return list(filter(None, dict.fromkeys(warnings)))


def examine(choice: Choice, options: Options, score: Callable[[Request], Ticket]) -> Result:
    """`score` computes a request at once, or hands it to the worker.

    Here `options.reference` is the parser for a sentence without heads. With none named, ours runs only
    where a baseline or a scheme needs a tree.
    """
    specs = specs_of("model", default_model(choice.language) if options.model is None else options.model)
    if len(specs) != 1:
        raise CpmiError(f"model must be one model, not {len(specs)}.")
    [spec] = specs
    decoding_for(spec, decoding_of(options))  # refuses now what would fail after the scoring
    treebank = choice.treebank or Treebank("", (choice.sentence,))
    if spec.is_directed and choice.sentence.has_tree and choice.index in trained_on(spec, treebank):
        raise CpmiError(
            f"{spec.title} was {spec.learning} on this sentence, so it is not scored on it. "
            "Choose another model, or a sentence from a test split."
        )
    contexts = choice.context(options.before), choice.context(options.after)
    if choice.treebank and not any(contexts):
        contexts = context_of(choice.treebank.sentences, choice.index, options.context)
    name, parse = options.reference or (OUR_PARSER if spec.copies_tree or options.scheme else NO_PARSER), None
    if name != NO_PARSER and all(head is None for head in choice.sentence.heads):
        parser, *_ = specs_of("reference", parser_for(choice.language) if name == OUR_PARSER else name)
        if not parser.is_parser:
            raise CpmiError(f"{parser.title} is not a parser; use reference, spacy:PIPELINE or none.")
        parse = score(Request(parser, choice.sentence))
    settings = Settings(options.context, options.punctuation, options.precision, options.seed)
    surprisal = PIECES if options.pieces else WORDS if options.surprisal else ""
    request = Request(
        spec, choice.sentence, settings, *contexts, surprisal=surprisal, language=choice.language
    )
    return Result(choice, options.changed(model=spec), parse, score(request))
