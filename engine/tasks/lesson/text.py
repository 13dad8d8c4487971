"""The lesson's words, which are kept in `assets/lesson/steps.toml`."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from engine.glossary import GLOSSARY
from engine.tasks.lesson.counts import LESSON_FILES


@dataclass(frozen=True)
class Slide:
    """Markdown with `{names}` for a step to fill in."""

    say: str
    more: str = ""
    task: str = ""
    label: str = ""


@dataclass(frozen=True)
class Step:
    label: str
    title: str
    glossary: str  # its terms with their meanings, in Markdown
    slides: tuple[Slide, ...]


@cache
def _written() -> dict[str, Any]:
    return tomllib.loads((LESSON_FILES / "steps.toml").read_text(encoding="utf-8"))


@cache
def steps() -> dict[str, Step]:
    """By the name that stands in a link, in order."""
    return {
        name: Step(
            row["label"],
            row["title"],
            glossary(row["terms"]),
            tuple(Slide(**slide) for slide in row.get("slides", ())),
        )
        for name, row in _written()["steps"].items()
    }


def glossary(terms: Iterable[str]) -> str:
    return "\n\n".join(f"**{term}.** {GLOSSARY[term]}" for term in terms)


def told(step: str, slide: int = 0, /, **facts: object) -> Slide:
    """A slide with the facts filled in. They must be safe as Markdown."""
    text = steps()[step].slides[slide]
    return Slide(*(part.format(**facts) for part in (text.say, text.more, f"**Your move.** {text.task}")))


def phrases() -> dict[str, str]:
    return _written()["phrases"]


def verdict(drawn: int, correct: int, model_correct: int, arcs: int) -> str:
    """What to tell a student about their tree."""
    against_model = "ahead" if correct > model_correct else "level" if correct == model_correct else "behind"
    return _written()["verdicts"]["empty" if not drawn else "perfect" if correct == arcs else against_model]


def without_model(correct: int, near: int, arcs: int) -> str:
    """What to tell a student when the model has no tree to compare with theirs."""
    return _written()["verdicts"]["no_model"].format(yours=correct, near=near, arcs=arcs)


def heading(phenomenon: str) -> str:
    """An author who uses capitals, as in "PP attachment" or "vP shells", has chosen them."""
    return phenomenon.capitalize() if phenomenon.islower() else phenomenon


def times_as_likely(ratio: float) -> str:
    if 0.9 < ratio < 1.1:
        return "hardly any more or less likely"
    return f"**{rounded(ratio)} times** as likely" if ratio > 1 else "**less** likely: it misleads the model"


def rounded(value: float) -> str:
    """Two significant digits, written out."""
    return f"{float(f'{value:.2g}'):,.12f}".rstrip("0").rstrip(".")
