"""Why this arc? Both masked sentences, both probabilities, and the model's guesses."""

import math
from collections.abc import Iterator
from html import escape

import streamlit as st

from engine.export.text import visible
from engine.models import hub
from engine.progress import Progress
from engine.scoring.scores import Scores
from engine.sentence.trees import number
from engine.sentence.why import Direction, Reading, Role, explain
from engine.treebank.sentence import Edge, Sentence
from engine.trees.decoding import Decoding
from ui.jobs import Jobs
from ui.runtime import service
from ui.sentence.heatmap import show_heatmap
from ui.state import kept, remembered
from ui.text import plain

Guesses = dict[tuple[int, int | None], list[tuple[str, float]]]


def chosen_pair(sentence: Sentence) -> Edge | None:
    low, _, high = st.session_state["pair"].partition("-")
    if low.isdecimal() and high.isdecimal() and len(low + high) < 9 and int(low) < int(high) < len(sentence):
        return int(low), int(high)
    return None


def choose_pair(pair: Edge) -> None:
    st.session_state.update(pair=f"{pair[0]}-{pair[1]}", tab="why")


def why_panel(sentence: Sentence, scores: Scores, decoding: Decoding, jobs: Jobs) -> None:
    edges, pairs, clicked = scores.edges(decoding), scores.pair_scores(decoding), chosen_pair(sentence)
    pair = clicked or max(
        sorted(edges), key=lambda edge: -math.inf if math.isnan(pairs[edge]) else pairs[edge]
    )
    left, right = st.columns(2, gap="large")
    with left:
        symmetric = remembered("symmetrised", False)
        st.toggle(
            "Symmetrised",
            help="Show the one score for each pair that the tree is built from.",
            **kept("symmetrised"),
        )
        matrix = pairs if symmetric else scores.matrix
        show_heatmap(
            sentence, matrix, scores.spec.score_name, "_heatmap", edges, pair, choose_pair, symmetric
        )
    with right:
        first, second = (visible(sentence.words[word]) for word in pair)
        places = [f"{'in' if pair in edges else 'not in'} the model's tree"]
        if sentence.has_tree:
            places.append(f"{'in' if pair in sentence.edges else 'not in'} the {sentence.origin.noun} tree")
        st.subheader(plain(f"{first} – {second}"), anchor=False, help=scores.spec.score.explanation)
        lead = "" if clicked else "The strongest arc; click any other, or a cell. "
        if math.isnan(pairs[pair]):
            st.caption("This pair has no score yet." if not scores.complete else "This pair is not scored.")
            return
        st.caption(f"{lead}Its score is {number(pairs[pair])}: {', '.join(places)}.")
        directions = explain(scores, pair)
        guesses = _guesses(scores, directions, jobs) if clicked else {}
        st.html("".join(_direction(sentence, scores, direction, guesses) for direction in directions))
        if scores.spec.predicts_words and hub.needs_download(scores.spec):
            st.caption("Top guesses appear once the model is downloaded, which any new sentence does.")
        elif scores.spec.predicts_words and not clicked:
            st.button("Show the model's top guesses", on_click=choose_pair, args=(pair,))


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
    if math.isnan(direction.score):
        return ""
    if not direction.readings:
        meaning = spec.score.meaning.format(other=other)
        return f"<p class='why'><b>{target}</b>: {meaning} is <b>{number(direction.score)}</b>.</p>"
    pieces = scores.pieces(direction.target)
    listed = " + ".join(_word(piece or "…") for piece in pieces)
    split = f" <small>in pieces: {listed}</small>" if len(pieces) > 1 else ""
    rows = "".join(
        _reading(
            reading, f"{label} {other}", guesses.get((direction.target, reading.hidden), []), len(pieces) > 1
        )
        for label, reading in zip(("with", "without"), direction.readings, strict=True)
    )
    seen, unseen = (_probability(reading.log_probability) for reading in direction.readings)
    formula = spec.score.meaning.format(seen=seen, unseen=unseen)
    return (
        "<section class='why'>"
        f"<p>How likely is {'the tag of ' if spec.predicts_tags else ''}<b>{target}</b>?{split}</p>"
        f"<table>{rows}</table><p class='ratio'>{spec.score_name} = {formula} = "
        f"<b>{number(direction.score)}</b></p></section>"
    )


def _reading(reading: Reading, label: str, guesses: list[tuple[str, float]], is_split: bool) -> str:
    masks = {Role.TARGET: "<span class='target'>?</span>", Role.HIDDEN: "<span class='hidden'>hidden</span>"}
    words = " ".join(masks.get(role) or _word(word) for word, role in reading.words)
    listed = ", ".join(f"{_word(word or ' ')}&nbsp;{chance:.1%}" for word, chance in guesses)
    lead = "Top guesses for its first piece" if is_split else "Top guesses"
    top = f"<small>{lead}: {listed}</small>" if guesses else ""
    chance = _probability(reading.log_probability)
    return f"<tr><th>{label}</th><td><div dir='auto'>{words}</div>{top}</td><td>{chance}</td></tr>"


def _word(word: str) -> str:
    return escape(visible(word))


def _probability(log_probability: float) -> str:
    if log_probability > math.log(1e-4):
        return f"{math.exp(log_probability):.3g}"
    exponent, fraction = divmod(log_probability / math.log(10), 1)
    return f"{10**fraction:.2f}×10<sup>{number(exponent, 0)}</sup>"
