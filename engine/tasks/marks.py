"""Square brackets that mark words: `The [keys] to the cabinet [are] missing.`

A mark may have a name, as in `[verb=are]`.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from engine.errors import CpmiError
from engine.treebank.normalize import normalize_text
from engine.treebank.sentence import Sentence
from engine.treebank.typed import from_text, from_words

_BRACKET = re.compile(r"(?<!\\)([\[\]])")
_OPENER = re.compile(r"(?<!\\)\[(?:([^\[\]=\\]{0,39}[^\s\[\]=\\])=)?")  # with the mark's name
_ESCAPED = re.compile(r"""\\([\[\]*|='"])""")  # quotation marks too, as in a file that was JavaScript
_EMPTY_MARK = re.compile(r"(?<!\s)\s*\[\s*\](?![\[\]]{0,20}\w)")  # with the space that its words would have
_SEPARATOR = re.compile(r"(?<![\\*])\*(?!\*)|(?<!\\)\|")
_FORMULA_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|N/A)")


@dataclass(frozen=True)
class Marked:
    text: str  # without the brackets
    sentence: Sentence
    marks: tuple[range, ...]  # of words; `[]` has none
    names: tuple[str, ...] = ()  # of the marks; empty for one that has none

    @cached_property
    def as_units(self) -> tuple[Sentence, tuple[int | None, ...]]:
        """The sentence with each mark as one word, to be hidden and predicted whole, and those words."""
        sentence = self.sentence
        inside = {word for mark in self.marks for word in mark[1:]}
        if not inside:
            return sentence, tuple(mark.start if mark else None for mark in self.marks)
        starts = [word for word in range(len(sentence)) if word not in inside]
        spans = list(zip(starts, [*starts[1:], len(sentence)], strict=True))
        units = from_words(["".join(_spaced(sentence, range(*span))).rstrip() for span in spans])
        spaces = tuple(sentence.space_after[end - 1] for _, end in spans)
        places = tuple(starts.index(mark.start) if mark else None for mark in self.marks)
        return replace(units, space_after=spaces), places


def read_marks(text: str, language: str = "en", normalize: bool = True) -> Marked:
    """
    >>> read_marks("The [keys] [don't] fit.").marks
    (range(1, 2), range(2, 4))
    """
    names = tuple(name.strip() for name in _OPENER.findall(text))
    pieces = _BRACKET.split(_EMPTY_MARK.sub("[]", _OPENER.sub("[", text)))
    brackets, parts = "".join(pieces[1::2]), [_ESCAPED.sub(r"\1", part) for part in pieces[::2]]
    if brackets != "[]" * (len(brackets) // 2):
        raise CpmiError(r"The square brackets do not pair up. For one that is no mark, write \[ or \].")
    plain = " ".join("".join(parts).split())
    sentence = from_text(plain, language, normalize)
    # Words are respelled as they are split, so places count the respelled characters that are no spaces.
    ends = list(accumulate((len("".join(word.split())) for word in sentence.words), initial=0))
    respelled = normalize_text if normalize else str
    cuts = [len("".join(respelled(start).split())) for start in accumulate(parts[:-1])]
    marks = []
    for start, end, marked in zip(cuts[::2], cuts[1::2], parts[1::2], strict=True):
        if not {start, end} <= set(ends):
            raise CpmiError(f"The mark [{marked[:40]}] must hold one whole word or more, or none.")
        marks.append(range(ends.index(start), ends.index(end)))
    return Marked(plain, sentence, tuple(marks), names)


def with_names(text: str, names: Iterable[str]) -> str:
    """
    >>> with_names("[a] [old=b] [c]", ["one", "x=y"])
    '[one=a] [x y=b] [c]'
    """
    usable = (" ".join(re.sub(r"[\[\]=\\*|]", " ", name).split())[:40].strip() for name in names)
    return _OPENER.sub(lambda mark: f"[{name}=" if (name := next(usable, "")) else mark[0], text)


def without_marks(text: str) -> str:
    return _BRACKET.sub("", _OPENER.sub("", text))


def literal(text: str) -> str:
    """So that none of it is read as a mark, a name or a separator."""
    return re.sub(r"[\[\]*|=]", r"\\\g<0>", text)


def stray_markup(text: str) -> str:
    """Why this text would have something scored that may be no part of the sentence. Mostly nothing."""
    if _FORMULA_ERROR.fullmatch(text):
        return f"{text} is a formula's error, and no sentence. Mend the cell."
    if found := _SEPARATOR.search(text):
        return (
            f"The sign {found[0]} may separate regions, as in PCIbex, or mark a judgement, and would be "
            f"scored as a word. Replace it with a space, name it as the separator, or write \\{found[0]} to "
            "keep it."
        )
    return ""


def stretches(sentence: Sentence, marked: Collection[int]) -> Iterator[tuple[str, bool]]:
    """The sentence's words and the spaces between them, each with whether it is marked."""
    for place, word in enumerate(sentence.words):
        if place and sentence.space_after[place - 1]:
            yield " ", False
        yield word, place in marked


def with_brackets(sentence: Sentence, marked: Collection[int]) -> str:
    """The text that `read_marks` reads."""
    parts = ((literal(text), mark) for text, mark in stretches(sentence, marked))
    return "".join(f"[{text}]" if is_marked else text for text, is_marked in parts)


def _spaced(sentence: Sentence, words: range) -> list[str]:
    return [f"{sentence.words[w]} " if sentence.space_after[w] else sentence.words[w] for w in words]
