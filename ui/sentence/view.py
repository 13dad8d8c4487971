"""The settings row, and a sentence on its way through the parser and the model."""

from dataclasses import dataclass, replace

import streamlit as st

from engine.models.passage import context_of
from engine.models.spec import ModelSpec
from engine.models.trained.spacy_parser import installed_pipelines
from engine.schemes.options import Options
from engine.schemes.transform import transform_sentence, with_ud_version
from engine.scoring.request import MAX_WORDS, Request, Settings
from engine.scoring.scores import Scores
from engine.sentence.input import context_span, default_parser, parse_request
from engine.treebank.sentence import Sentence
from engine.trees.decoding import Decoding
from ui.controls import decoding_controls, refusal, scheme_control
from ui.glossary import HELP
from ui.jobs import Jobs, Ticket
from ui.model_picker import model_picker, model_summary, model_table
from ui.runtime import open_model, policy
from ui.sentence.choice import MAX_CHARACTERS, Choice
from ui.state import kept, remembered

_PARSERS = {"auto": "Our UD parser (English)", "none": "None"}
_UD_SAMPLE = 200  # sentences enough to tell UD v1 from v2


@dataclass(frozen=True)
class Setup:
    spec: ModelSpec
    decoding: Decoding
    rules: tuple[str, ...]
    settings: Settings
    before: str
    after: str
    parser: str


def setup_controls() -> Setup:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        spec = open_model(model_picker())
        decoding = decoding_controls([spec])
        rules = scheme_control(width=170)
        with st.popover("More", icon=":material/tune:"):
            return _more(spec, decoding, rules)


def _more(spec: ModelSpec, decoding: Decoding, rules: tuple[str, ...]) -> Setup:
    before, after = (
        remembered(key, "", lambda text: len(text) <= MAX_CHARACTERS) for key in ("before", "after")
    )
    context = remembered("context", 0, range(policy().max_words + 1))
    punctuation = remembered("punctuation", False)
    parsers = _PARSERS | {f"spacy:{name}": f"spaCy {name}" for name in _pipelines()}
    parser = remembered("parser", "auto", parsers)
    reason = refusal([spec], "context")
    st.text_input(
        "Context before", help=reason or HELP["context"], disabled=bool(reason), width=420, **kept("before")
    )
    st.text_input("Context after", disabled=bool(reason) or spec.left_to_right, **kept("after"))
    st.number_input(
        "Or context from the treebank, in words",
        0,
        min(MAX_WORDS, policy().max_words),
        step=10,
        help="Neighbouring sentences are added until there are this many words. The paper used 30 for PUD.",
        disabled=bool(reason),
        **kept("context"),
    )
    st.selectbox(
        "Parser for typed text",
        list(parsers),
        format_func=parsers.__getitem__,
        help="It predicts the reference tree. Any spaCy pipeline that you install is listed here too.",
        **kept("parser"),
    )
    st.toggle("Score punctuation too", help="For the heatmap; trees never link it.", **kept("punctuation"))
    return Setup(
        spec, decoding, rules, Settings(context, punctuation, policy().precision), before, after, parser
    )


@st.cache_resource(show_spinner=False)
def _pipelines() -> list[str]:
    return [] if policy().classroom else installed_pipelines()


def about_models(spec: ModelSpec) -> None:
    st.markdown(model_summary(spec))
    model_table()


class View:
    """Making one submits its jobs. Read it after `Jobs.wait_briefly`."""

    def __init__(self, choice: Choice, setup: Setup, jobs: Jobs) -> None:
        self.choice, self.setup, self._jobs = choice, setup, jobs
        policy().check_words(len(choice.sentence))
        self.parser = default_parser(choice.language) if setup.parser == "auto" else setup.parser
        is_bare = all(head is None for head in choice.sentence.heads)
        self.parse = (
            jobs.score(parse_request(choice.sentence, self.parser))
            if is_bare and self.parser != "none"
            else None
        )
        self.ticket = self.ticket_for(setup.spec)

    def ticket_for(self, spec: ModelSpec) -> Ticket:
        choice, setup = self.choice, self.setup
        contexts = [context_span(text, choice.language) for text in (setup.before, setup.after)]
        for span in contexts:
            policy().check_words(len(span))
        if choice.treebank and not any(contexts):
            contexts = list(context_of(choice.treebank.sentences, choice.index, setup.settings.context))
        return self._jobs.score(Request(spec, choice.sentence, setup.settings, *contexts))

    @property
    def annotated(self) -> Sentence:
        """The sentence with its own tree or the parser's, which is what edits start from."""
        return (
            self.parse.scores.parsed() if self.parse and self.parse.scores.complete else self.choice.sentence
        )

    @property
    def sentence(self) -> Sentence:
        """The same under the chosen scheme, which is what the model is scored against."""
        if not self.setup.rules:
            return self.annotated
        others = self.choice.treebank.sentences[:_UD_SAMPLE] if self.choice.treebank else ()
        options = with_ud_version(Options(), others) if others else Options(ud_version=2)
        return transform_sentence(self.annotated, self.setup.rules, options)

    def drawable(self, ticket: Ticket | None = None) -> list[Scores]:
        """The ticket's scores, if there is a tree in them yet."""
        scores = (ticket or self.ticket).scores
        if scores.spec.is_baseline:  # lengthmatched copies the tree that is shown
            usable = self.sentence.has_tree or not scores.spec.copies_tree
            return [Scores(replace(scores.request, sentence=self.sentence))] if usable else []
        return [scores] if scores.complete or scores.has_pairs else []
