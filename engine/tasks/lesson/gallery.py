"""The gallery's examples. A note names arcs in braces, so that each of its claims can be checked."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from engine.scoring.scores import Scores
from engine.tasks.lesson.counts import LESSON_FILES
from engine.tasks.lesson.scene import Ask, Figure, Scene, chosen_slide
from engine.tasks.lesson.text import Slide, heading
from engine.tasks.lesson.worked import demo_scores, link_name
from engine.tasks.sentence.trees import diagram_of, number
from engine.treebank.sentence import Edge, Sentence

# `found`: in both trees. `missed`: only in the reference. `extra`: only in the model's. `score`: its number.
_CLAIM = re.compile(r"\{(found|missed|extra|score) (\S+) (\S+)\}")


@dataclass(frozen=True)
class Exhibit:
    scores: Scores
    template: str

    @property
    def claims(self) -> list[tuple[str, Edge]]:
        return [(claim[1], self._edge(claim)) for claim in _CLAIM.finditer(self.template)]

    @property
    def note(self) -> str:
        """Markdown."""

        def written(claim: re.Match[str]) -> str:
            edge = self._edge(claim)
            if claim[1] == "score":
                return number(self.scores.pair_scores()[edge], 1)
            return f"**{link_name(self.scores.sentence, edge)}**"

        return _CLAIM.sub(written, self.template)

    @property
    def figure(self) -> Figure:
        named = frozenset(edge for _, edge in self.claims)
        trees = diagram_of(self.scores.sentence, [self.scores], highlighted=named)
        return Figure(trees, share=0.5, note=self.note, explores=self.scores)

    def _edge(self, claim: re.Match[str]) -> Edge:
        low, high = sorted(map(self.scores.sentence.words.index, claim.group(2, 3)))
        return low, high


@dataclass(frozen=True)
class Example:
    point: str
    exhibits: tuple[Exhibit, ...]  # one sentence, or two to compare

    @property
    def phenomenon(self) -> str:
        return self.exhibits[0].scores.sentence.comment("phenomenon") or ""


@cache
def gallery() -> tuple[Example, ...]:
    written = tomllib.loads((LESSON_FILES / "gallery.toml").read_text(encoding="utf-8"))["example"]
    return tuple(
        Example(
            row["point"], tuple(Exhibit(demo_scores()[name], note) for name, note in row["notes"].items())
        )
        for row in written
    )


def exhibition(ask: Ask) -> Scene:
    example = gallery()[chosen_slide(ask, [heading(each.phenomenon) for each in gallery()], is_aside=True)]
    words = Slide(f"**{heading(example.phenomenon)}.** {example.point}")
    return Scene(words, [each.figure for each in example.exhibits], columns=(1,) * len(example.exhibits))


def example_words(sentence: Sentence, as_text: Callable[[str], str]) -> Slide:
    """Of a teacher's example. `as_text` keeps their words from being read as Markdown."""
    phenomenon, point = sentence.comment("phenomenon"), sentence.comment("point") or sentence.text
    return Slide((f"**{as_text(heading(phenomenon))}.** " if phenomenon else "") + as_text(point))
