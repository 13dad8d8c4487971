"""The data of the site's lesson."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

from engine.report.sheet import SCREEN
from engine.report.svg import to_svg
from engine.report.text import markdown_text, visible
from engine.tasks.lesson import drawing
from engine.tasks.lesson.course import SCENES, WIDE_STEPS
from engine.tasks.lesson.gallery import example_words
from engine.tasks.lesson.scene import Ask, Control, Figure, Scene
from engine.tasks.lesson.text import Slide, phrases, steps
from engine.tasks.lesson.worked import demo_scores
from engine.tasks.sentence.trees import diagram_of
from engine.tasks.site.entries import Entry
from engine.tasks.site.views import Json, as_html, every_view


def lesson_data(examples: Sequence[Entry]) -> Json:
    views: dict[str, Callable[[Ask], Json]] = {name: partial(_step, step) for name, step in SCENES.items()}
    views |= {"draw": partial(_draw, examples), "own": partial(_own, examples)}
    shown = [
        {
            "name": name,
            "label": step.label,
            "title": step.title,
            "terms": as_html(step.glossary),
            "isWide": name in WIDE_STEPS,
            "tree": every_view(views[name]),
        }
        for name, step in steps().items()
    ]
    return {"steps": shown, "phrases": phrases(), "layout": asdict(SCREEN)}


def _step(step: Callable[[Ask], Scene], ask: Ask) -> Json:
    return _scene(step(ask))


def _draw(examples: Sequence[Entry], ask: Ask) -> Json:
    """The page adds the student's arcs, counts those that are right, and picks the words for that count."""
    offered = drawing.offered([each.sentence for each in examples])
    texts = {name: sentence.text for name, sentence in offered.items()}
    name = ask(Control("drawn", "Sentence", texts, look="menu", is_aside=True, resets=("links", "slide")))
    sentence = offered[name]
    facts = {"words": list(map(visible, sentence.words)), "scored": sentence.scored}
    if ask(Control("slide", "Slide", {1: "", 2: ""}, look="unseen")) == 1:
        canvas = Figure(drawing.drawn(sentence, []), "canvas")
        return _scene(Scene(drawing.instructions(sentence), [canvas], is_framed=True)) | {"drawing": facts}
    scores = (
        next((each.default.scores for each in examples if each.name == name), None) or demo_scores()[name]
    )
    outcomes = [drawing.outcome(sentence, scores, 1, correct) for correct in range(len(sentence.edges) + 1)]
    judged = {"gold": sorted(sentence.edges), "outcomes": list(map(_words, outcomes))}
    return _scene(drawing.reveal(sentence, scores, frozenset())) | {"drawing": facts | judged}


def _own(examples: Sequence[Entry], ask: Ask) -> Json:
    if not examples:
        return _scene(Scene(Slide(phrases()["no_examples"], phrases()["no_typing"]), []))
    texts = {at: f"{at}. {each.sentence.text}" for at, each in enumerate(examples, 1)}
    example = examples[ask(Control("slide", "Example", texts, look="menu", is_aside=True)) - 1]
    result = example.default
    figure = Figure(diagram_of(example.sentence, result.drawable), share=0.45)
    scene = Scene(example_words(example.sentence, markdown_text), [figure], caption=" ".join(result.warnings))
    return _scene(scene) | {"figures": [_figure(figure) | {"explores": example.name}]}


def _scene(scene: Scene) -> Json:
    return vars(scene) | {"words": _words(scene.words), "figures": list(map(_figure, scene.figures))}


def _words(words: Slide) -> list[str]:
    return [as_html(part) for part in (words.say, words.more, words.task)]


def _figure(figure: Figure) -> Json:
    content = {"html": figure.content} if isinstance(figure.content, str) else {"svg": to_svg(figure.content)}
    explores = figure.explores and figure.explores.sentence.sent_id
    return content | {
        "style": figure.style,
        "share": figure.share,
        "note": as_html(figure.note),
        "explores": explores,
    }
