"""What a step shows, as plain data that the dashboard and the site both draw.

A step is a function from `Ask` to a `Scene`. The dashboard answers from the link; the site tries all answers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from engine.report.diagram import Diagram
from engine.scoring.scores import Scores
from engine.tasks.lesson.text import Slide, steps
from engine.tasks.lesson.worked import WORKED_SENTENCES, demo_scores


@dataclass(frozen=True)
class Control:
    key: str  # in a link
    label: str
    options: dict[Any, str]  # each value with its label
    chosen: Any = None  # at first, if not the first option
    look: Literal["buttons", "labelled buttons", "menu", "unseen"] = "buttons"
    is_aside: bool = False  # with the words, and not over the figure
    resets: tuple[str, ...] = ()  # the keys that a change puts back to their defaults

    @property
    def default(self) -> Any:
        return next(iter(self.options)) if self.chosen is None else self.chosen


Ask = Callable[[Control], Any]


@dataclass(frozen=True)
class Figure:
    content: Diagram | str  # or HTML
    style: str = ""  # its name in lesson.css
    share: float = 0.55  # of the screen's height, for a diagram
    note: str = ""  # Markdown, above it
    explores: Scores | None = None  # what a link beside the note opens


@dataclass(frozen=True)
class Scene:
    words: Slide
    figures: Sequence[Figure]
    columns: tuple[int, ...] = ()  # their widths. With none, the figures stand one under another.
    projected_columns: tuple[int, ...] = ()  # if they differ while presenting
    caption: str = ""
    is_framed: bool = False


def chosen_slide(ask: Ask, labels: Sequence[str], is_aside: bool = False) -> int:
    """From 0, though a link counts from 1."""
    return ask(Control("slide", "Slide", dict(enumerate(labels, 1)), is_aside=is_aside)) - 1


def written_slide(ask: Ask, step: str) -> int:
    return chosen_slide(ask, [slide.label for slide in steps()[step].slides])


def worked_scores(ask: Ask) -> Scores:
    """The sentence that the middle steps share."""
    texts = {name: demo_scores()[name].sentence.text for name in WORKED_SENTENCES}
    menu = Control("worked", "Sentence", texts, look="menu", is_aside=True, resets=("target", "hidden"))
    return demo_scores()[ask(menu)]
