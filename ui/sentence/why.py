"""Why this arc? Both masked sentences, both probabilities, the model's guesses, and how they add up."""

import math
from collections.abc import Iterator
from html import escape

import streamlit as st

from engine.models import hub
from engine.progress import Progress
from engine.report.text import visible
from engine.scoring.scores import Scores
from engine.tasks.find.constructions import construction_like
from engine.tasks.sentence.result import Result
from engine.tasks.sentence.shown import context_read, writing_direction
from engine.tasks.sentence.trees import number
from engine.tasks.sentence.why import (
    Direction,
    Reading,
    Role,
    contributions,
    explain,
    near_pair,
    pair_formula,
)
from engine.treebank.sentence import Edge, Sentence
from engine.trees.decoding import Decoding
from ui.jobs import Jobs
from ui.runtime import service
from ui.sentence.choice import second_gold_of
from ui.sentence.pair import choose_pair, clicked_pair, explained_pair
from ui.state import current_link, link_of

Guesses = dict[tuple[int, int | None], list[tuple[str, float]]]


def why_panel(result: Result, scores: Scores, jobs: Jobs) -> None:
    sentence, decoding = result.sentence, result.decoding
    if (pair := explained_pair(scores, decoding)) is None:
        return
    clicked, score = clicked_pair(sentence), scores.pair_scores(decoding)[pair]
    lead = "Why this arc?" if pair in scores.edges(decoding) else "Why no arc?"
    heading = _heading(sentence, scores, decoding, pair, lead if clicked else "The strongest arc")
    if math.isnan(score):
        st.html(heading)
        st.caption("This pair has no score yet." if not scores.complete else "This pair is not scored.")
        return
    directions = [each for each in explain(scores, pair) if not math.isnan(each.score)]
    how, formula = pair_formula(scores, pair, decoding)
    total = f"<p class='why total'><span>{how}</span><span>{formula}<b>{number(score)}</b></span></p>"
    guesses = _guesses(scores, directions, jobs) if clicked else {}
    cards = "".join(_direction(sentence, scores, direction, guesses) for direction in directions)
    parts = f"{heading}<div class='directions'>{cards}</div>{total}{_context(scores)}"
    st.html(f"<div class='explained'>{parts}</div>")
    with st.container(horizontal=True, vertical_alignment="center"):
        _offer_guesses(scores, pair, bool(clicked))
        _offer_search(result, scores, pair)


def _offer_search(result: Result, scores: Scores, pair: Edge) -> None:
    """The pattern describes the tree on screen, so it is searched for among trees of the same scheme."""
    like, link = construction_like(result.sentence, pair), current_link()
    view = {
        "pattern": like.pattern,
        "pair": like.pair,
        "treebank": link.get("source"),
        "scheme": result.options.scheme,
        "second_gold": second_gold_of(result.choice),
        "normalize": link.get("normalize"),
        "experiment_models": None if scores.spec.is_imported else scores.spec.name,
    }
    st.page_link(
        "pages/experiments.py",
        label="Find more like this",
        icon=":material/search:",
        help="Search a treebank for pairs with these tags and this path between them, and score them all.",
        query_params=link_of({key: value or None for key, value in view.items()}),
    )


def _offer_guesses(scores: Scores, pair: Edge, clicked: bool) -> None:
    if scores.spec.predicts_words and hub.needs_download(scores.spec):
        st.caption("Top guesses appear once the model is downloaded, which any new sentence does.")
    elif scores.spec.predicts_words and not clicked:
        st.button("Show the model's top guesses", type="tertiary", on_click=choose_pair, args=(pair,))


def _heading(sentence: Sentence, scores: Scores, decoding: Decoding, pair: Edge, lead: str) -> str:
    trees = {"model's": scores.edges(decoding)}
    if sentence.has_tree:
        trees[sentence.noun] = sentence.edges
    places = ", ".join(
        f"{'in' if pair in edges else 'not in'} the {name} tree" for name, edges in trees.items()
    )
    words = _in_order(" – ", [sentence.words[word] for word in pair])
    return f"<div class='why pair'><h3>{words}</h3><small>{lead} · {places}</small></div>"


def _context(scores: Scores) -> str:
    return "".join(
        f"<p class='why context'><small>The model also read, {side} the sentence: {_word(text)}</small></p>"
        for side, text in context_read(scores).items()
    )


def _guesses(scores: Scores, directions: list[Direction], jobs: Jobs) -> Guesses:
    if not scores.spec.predicts_words or hub.needs_download(scores.spec):
        return {}
    asked = tuple((each.target, reading.hidden) for each in directions for reading in each.readings)
    scoring = service()

    def ask(progress: Progress) -> Iterator[Guesses]:
        yield {question: scoring.guesses(scores.request, *question) for question in asked}

    job = jobs.run(("guesses", scores.request.key, asked), ask, f"Asking {scores.spec.title} for its guesses")
    jobs.wait_briefly(cancel_others=False)
    return job.result or {}


def _direction(sentence: Sentence, scores: Scores, direction: Direction, guesses: Guesses) -> str:
    spec = scores.spec
    target, other = (_word(sentence.words[word]) for word in (direction.target, direction.other))
    if not direction.readings:
        meaning = spec.score.meaning.format(other=other)
        said = f"<b>{target}</b>: {meaning} is <b>{number(direction.score)}</b>."
        return (
            f"<p class='why direction'>{said} <small>{escape(contributions(scores, direction))}</small></p>"
        )
    pieces = scores.pieces(direction.target)
    listed = _in_order(" + ", [piece or "…" for piece in pieces])
    split = f" <small>in pieces: {listed}</small>" if len(pieces) > 1 else ""
    rows = "".join(
        _reading(
            near_pair(reading, direction),
            f"{label} {other}",
            guesses.get((direction.target, reading.hidden), []),
            len(pieces) > 1,
            writing_direction(sentence.words),
        )
        for label, reading in zip(("with", "without"), direction.readings, strict=True)
    )
    seen, unseen = (_probability(reading.log_probability) for reading in direction.readings)
    formula = spec.score.meaning.format(seen=seen, unseen=unseen)
    return (
        "<section class='why direction'>"
        f"<p>How likely is {'the tag of ' if spec.predicts_tags else ''}<b>{target}</b>?{split}</p>"
        f"<table>{rows}</table><p class='ratio'>{spec.score_name} = {formula} = "
        f"<b>{number(direction.score)}</b></p></section>"
    )


def _reading(
    reading: Reading, label: str, guesses: list[tuple[str, float]], is_split: bool, runs: str
) -> str:
    masks = {Role.TARGET: "<span class='target'>?</span>", Role.HIDDEN: "<span class='hidden'>hidden</span>"}
    words = " ".join(masks.get(role) or escape(visible(word)) for word, role in reading.words)
    listed = ", ".join(f"{_word(word or ' ')}&nbsp;{chance:.1%}" for word, chance in guesses)
    lead = "Top guesses for its first piece" if is_split else "Top guesses"
    top = f"<tr class='guesses'><td colspan='3'><small>{lead}: {listed}</small></td></tr>" if guesses else ""
    chance = _probability(reading.log_probability)
    return f"<tr><th>{label}</th><td><div dir='{runs}'>{words}</div></td><td>{chance}</td></tr>{top}"


def _in_order(joint: str, words: list[str]) -> str:
    return f"<span dir='{writing_direction(words)}'>{joint.join(map(_word, words))}</span>"


def _word(word: str) -> str:
    """Isolated, so that a right-to-left word does not pull its neighbours round."""
    return f"<bdi>{escape(visible(word))}</bdi>"


def _probability(log_probability: float) -> str:
    if log_probability > math.log(1e-4):
        return f"{math.exp(log_probability):.3g}"
    exponent, fraction = divmod(log_probability / math.log(10), 1)
    return f"{10**fraction:.2f}×10<sup>{number(exponent, 0)}</sup>"
