"""What a step draws on: its words on one side, its figure on the other."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.report.diagram import Diagram
from engine.scoring.scores import Scores
from engine.tasks.lesson.scene import Ask, Control, Figure, Scene
from engine.tasks.lesson.text import Slide
from ui.diagram import show_diagram
from ui.state import change, kept, remembered

Explore = Callable[[Scores], None]


def linked(control: Control) -> Any:
    return remembered(control.key, control.default, control.options)


@dataclass(frozen=True)
class Stage:
    slide: int  # from 0
    presenting: bool
    words: DeltaGenerator
    settings: DeltaGenerator  # for controls that are no part of the figure

    def play(self, step: Callable[[Ask], Scene], explore: Explore | None = None) -> None:
        over_figure = st.container(horizontal=True, gap="medium")
        self.show(step(lambda control: self._ask(control, over_figure)), explore)

    def _ask(self, control: Control, place: DeltaGenerator) -> Any:
        """Its value. While presenting, it is not drawn."""
        value = linked(control)
        if self.presenting or control.look == "unseen":
            return value
        shared: dict[str, Any] = {
            **kept(control.key),
            "label": control.label,
            "options": list(control.options),
            "format_func": control.options.__getitem__,
            "on_change": lambda: change(**dict.fromkeys(control.resets)),
        }
        with self.settings if control.is_aside else place:
            if control.look == "menu":
                st.selectbox(filter_mode=None, **shared)
            else:
                is_labelled = control.look == "labelled buttons"
                st.pills(required=True, label_visibility="visible" if is_labelled else "collapsed", **shared)
        return value

    def show(self, scene: Scene, explore: Explore | None = None) -> None:
        self.write(scene.words)
        widths = (self.presenting and scene.projected_columns) or scene.columns
        cells: list[DeltaGenerator] = []
        for at, figure in enumerate(scene.figures):
            if not cells:
                cells = list(self._row(scene, widths[: len(scene.figures) - at]))
            with cells.pop(0):
                self._figure(figure, at, explore)
        if scene.caption:
            st.caption(scene.caption)

    def write(self, words: Slide) -> None:
        self.say(words.say)
        if words.task and not self.presenting:
            self.words.markdown(words.more)
            self.words.container(key="lesson-task").markdown(words.task)

    def say(self, markdown: str) -> None:
        self.words.container(key="lesson-say").markdown(markdown)

    def diagram(self, diagram: Diagram, name: str = "", share: float = 0.55, **events: Any) -> None:
        zoom = 3.2 if self.presenting else 1.8
        show_diagram(diagram, f"_lesson {name}", screen_share=share, max_zoom=zoom, **events)

    def _row(self, scene: Scene, widths: tuple[int, ...]) -> list[DeltaGenerator]:
        if scene.is_framed:
            return list(st.columns(widths, vertical_alignment="bottom", border=True))
        if not widths:
            return [st.container()]
        return list(st.columns(widths, gap="medium", vertical_alignment="top" if scene.columns else "center"))

    def _figure(self, figure: Figure, at: int, explore: Explore | None) -> None:
        if figure.note:
            with st.container(
                key=f"lesson-note-{at}", horizontal=True, wrap=False, vertical_alignment="center"
            ):
                st.markdown(figure.note, width="stretch")
                if explore and figure.explores:
                    explore(figure.explores)
        with st.container(key=f"lesson-{figure.style or at}", vertical_alignment="bottom"):
            if isinstance(figure.content, str):
                st.html(figure.content)
            else:
                self.diagram(figure.content, str(at), figure.share)
