"""From typed text to a sentence: a treebank's own, if one has that text."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from engine.errors import CpmiError
from engine.models.catalogue import CATALOGUE
from engine.models.passage import span_of
from engine.models.protocol import Span
from engine.models.trained.weights_file import read_info
from engine.tasks.sentence.edit import from_link
from engine.tasks.sentence.options import NO_PARSER, Options
from engine.treebank.detect import other_language, treebank_language
from engine.treebank.load import DEMO, load_treebank
from engine.treebank.normalize import normalize_sentence, normalize_text, normalize_treebank, one_line
from engine.treebank.objects import from_object
from engine.treebank.reader import read_treebank
from engine.treebank.sentence import BLANK, Sentence, Treebank
from engine.treebank.typed import from_split_text, from_text, from_words


@dataclass(frozen=True)
class Choice:
    sentence: Sentence
    language: str = "en"
    treebank: Treebank | None = None
    index: int = 0
    already_split: bool = False

    def context(self, text: str) -> Span:
        """Typed context, split as the sentence was."""
        if not text.strip():
            return Span()
        return span_of((from_split_text if self.already_split else from_text)(text, self.language))

    def normalized(self) -> "Choice":
        """Spelled as typed text is, with the neighbours that may be its context."""
        treebank = self.treebank
        if treebank and not treebank.normalized:
            treebank = normalize_treebank(treebank)
        return replace(self, sentence=normalize_sentence(self.sentence), treebank=treebank)


@cache
def demo() -> Treebank:
    return load_treebank(DEMO)


def language_for(text: str, named: str = "", likely: str = "en") -> str:
    """The named language. With none named, the likely one, unless the text is plainly in another."""
    return named or other_language(text, likely) or likely


def chosen_by(options: Options) -> Choice:
    """For a command or a call. A named `reference` replaces even the demo's tree."""
    language = options.language or ""
    if isinstance(options.text, str):
        choice = choose(options.text, language, [demo()], already_split=options.words)
    else:
        choice = choose_words(from_object(options.text, "text"), language, [demo()])
    if file := tree_file(options.reference):
        choice = in_file(choice, read_treebank(file), language)
    elif options.reference:
        size = len(choice.sentence)
        bare = replace(choice.sentence, heads=(None,) * size)
        if options.reference != NO_PARSER:  # a parser brings its own tags
            bare = replace(bare, upos=(BLANK,) * size, xpos=(BLANK,) * size)
        choice = replace(choice, sentence=bare)
    return choice.normalized() if options.normalize else choice


def tree_file(reference: str | None) -> Path | None:
    """The treebank file that a reference names, if it names no parser."""
    if not reference or reference in (NO_PARSER, *CATALOGUE) or "\0" in reference:
        return None
    path = Path(os.path.expanduser(reference))  # noqa: PTH111 (it never raises)
    if not os.path.isfile(path):  # noqa: PTH113
        return path if ".conll" in path.name.lower() else None
    try:
        read_info(path)
    except CpmiError:
        return path
    return None


def choose(
    text: str,
    language: str,
    treebanks: Iterable[Treebank],
    sent_id: str = "",
    tree: str = "",
    already_split: bool = False,
    likely: str = "en",
) -> Choice:
    """`language` may be empty. `tree` holds the user's corrections, as `edit.to_link` writes them."""
    split = from_split_text(text, language or likely) if already_split else None
    found = find(split.text if split else text, treebanks, sent_id)
    language = _language_in(found, language) if found else language_for(text, language, likely)
    found = found and replace(found, language=language)
    if tree:
        edited = from_link(tree, found.sentence if found else None)
        return replace(found, sentence=edited) if found else Choice(edited, language)
    if not found or (split and split.words != found.sentence.words):
        found = Choice((from_split_text if split else from_text)(text, language), language)
    return replace(found, already_split=already_split)


def choose_words(sentence: Sentence, language: str, treebanks: Iterable[Treebank]) -> Choice:
    """A sentence that came split. Bare words may be a treebank's sentence, as typed text may."""
    found = None if sentence.rows else find(sentence.text, treebanks)
    if found and found.sentence.words == sentence.words:
        return replace(found, language=_language_in(found, language), already_split=True)
    language = language_for(sentence.text, language)
    spaced = sentence if sentence.rows else from_words(sentence.words, language)
    return Choice(spaced, language, already_split=True)


def _language_in(found: Choice, named: str) -> str:
    """A file that does not say its language may hold several."""
    if not found.treebank or found.treebank.language:
        return found.language
    return named or language_for(found.sentence.text, likely=treebank_language(found.treebank))


def in_file(choice: Choice, treebank: Treebank, language: str = "") -> Choice:
    """The file's sentence with these words, or else with these letters, however it splits them."""
    ours, same_letters = choice.sentence, []
    for index, theirs in enumerate(treebank.sentences):
        if _letters(ours.words) in (_letters(theirs.words), _letters([theirs.text])):
            same_letters.append(replace(_at(treebank, index), already_split=choice.already_split))
    words = normalize_sentence(ours).words
    same_words = [each for each in same_letters if normalize_sentence(each.sentence).words == words]
    if not (found := same_words or ([] if choice.already_split else same_letters)):
        cause = "splits this sentence into other words" if same_letters else "does not have this sentence"
        example = (same_letters[0].sentence if same_letters else treebank.sentences[0]).words
        raise CpmiError(f"{treebank.name} {cause}. It has {' '.join(example)[:200]!r}.")
    if not found[0].sentence.has_tree:
        raise CpmiError(f"In {treebank.name}, this sentence has no tree: its HEAD column is _.")
    return replace(found[0], language=_language_in(found[0], language))


def _at(treebank: Treebank, index: int) -> Choice:
    return Choice(treebank.sentences[index], treebank.language or "en", treebank, index)


def _letters(words: Iterable[str]) -> str:
    return "".join(normalize_text(" ".join(words)).split())


def find(text: str, treebanks: Iterable[Treebank], sent_id: str = "") -> Choice | None:
    """In the first treebank that has this text. The id tells apart sentences with the same text."""
    for treebank in treebanks:
        if places := _places(treebank).get(one_line(text)):
            index = next((at for at in places if treebank.sentences[at].sent_id == sent_id), places[0])
            return _at(treebank, index)
    return None


@lru_cache(maxsize=32)
def _places(treebank: Treebank) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for index, sentence in enumerate(treebank.sentences):
        places.setdefault(one_line(sentence.text), []).append(index)
    return places
