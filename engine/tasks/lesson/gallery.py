"""The gallery's examples. A note names arcs in braces, so that each of its claims can be checked."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from engine.scoring.scores import Scores
from engine.tasks.lesson.counts import LESSON_FILES
from engine.tasks.lesson.worked import demo_scores, link_name
from engine.tasks.sentence.trees import number
from engine.treebank.sentence import Edge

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
