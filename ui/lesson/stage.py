"""What a step draws on: its words on one side, its figure on the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.report.diagram import Diagram
from engine.scoring.scores import Scores
from engine.tasks.lesson.text import Step
from engine.tasks.lesson.worked import WORKED_SENTENCES, demo_scores
from ui.diagram import show_diagram
from ui.state import change, kept, remembered


@dataclass(frozen=True)
class Stage:
    step: Step
    slide: int  # from 0
    presenting: bool
    words: DeltaGenerator
    settings: DeltaGenerator  # for controls that are no part of the figure

    def tell(self, which: int | None = None, /, **facts: object) -> None:
        """A slide's text, with the facts filled in. They must be safe as Markdown."""
        slide = self.step.slides[self.slide if which is None else which]
        self.say(slide.say.format(**facts))
        if not self.presenting:
            self.words.markdown(slide.more.format(**facts))
            self.words.container(key="lesson-task").markdown(f"**Your move.** {slide.task.format(**facts)}")

    def say(self, markdown: str) -> None:
        self.words.container(key="lesson-say").markdown(markdown)

    def slide_control(self, labels: Sequence[str] = ()) -> None:
        labels = labels or [slide.label for slide in self.step.slides]
        self.choice("Slide", "slide", dict(enumerate(labels, 1)), label_visibility="collapsed")

    def choice(self, label: str, key: str, options: dict[Any, str], **more: Any) -> None:
        """Buttons for a `remembered` value; none while presenting."""
        if not self.presenting:
            st.pills(
                label, list(options), format_func=options.__getitem__, required=True, **kept(key), **more
            )

    def diagram(self, diagram: Diagram, name: str = "", share: float = 0.55, **events: Any) -> None:
        zoom = 3.2 if self.presenting else 1.8
        show_diagram(diagram, f"_lesson {name}", screen_share=share, max_zoom=zoom, **events)

    def worked_sentence(self) -> Scores:
        """The sentence that the middle steps share, with a control to change it."""
        scores = worked_scores()
        if not self.presenting:
            self.settings.selectbox(
                "Sentence",
                WORKED_SENTENCES,
                format_func=lambda name: demo_scores()[name].sentence.text,
                on_change=lambda: change(target=None, hidden=None),
                filter_mode=None,
                **kept("worked"),
            )
        return scores


def worked_scores() -> Scores:
    return demo_scores()[remembered("worked", WORKED_SENTENCES[0], WORKED_SENTENCES)]
