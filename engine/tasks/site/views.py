"""Every view of a step, worked out beforehand. `assets/web/site/controls.js` picks one by the link."""

from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt

from engine.tasks.lesson.scene import Ask, Control

Json = dict[str, Any]
_MARKDOWN = MarkdownIt(options_update={"html": False})


def every_view(view: Callable[[Ask], Json], answers: tuple[Any, ...] = ()) -> Json:
    """A tree. It forks at each control that `view` asks about, with a branch for each option."""
    asked: list[Control] = []

    def ask(control: Control) -> Any:
        asked.append(control)
        return answers[len(asked) - 1] if len(asked) <= len(answers) else control.default

    shown = view(ask)
    if len(asked) == len(answers):
        return {"view": shown}
    control = asked[len(answers)]
    options = [(str(value), label) for value, label in control.options.items()]
    return {
        "control": vars(control) | {"options": options, "chosen": str(control.default)},
        "branches": [every_view(view, (*answers, value)) for value in control.options],
    }


def as_html(markdown: str) -> str:
    return _MARKDOWN.render(markdown)
