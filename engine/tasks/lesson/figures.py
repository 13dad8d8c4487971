"""Figures as HTML tables: they grow with the type, and a screen reader reads their numbers."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from html import escape

import numpy as np

from engine.models.catalogue import CATALOGUE
from engine.report.palette import model_colour
from engine.tasks.lesson.text import rounded
from engine.tasks.lesson.worked import LESSON_MODEL
from engine.tasks.sentence.trees import number
from engine.tasks.sentence.why import Reading, Role
from engine.treebank.sentence import Sentence
from engine.trees.decoding import Matrix

Cell = tuple[int, int]


def _sign_colour(value: float) -> str:
    """Green and purple, as in the Sentence page's heatmap."""
    return "47 160 80" if value >= 0 else "153 112 171"


def story_lines(lines: Sequence[str], word: str, partner: str) -> str:
    def marked(line: str) -> str:
        if not re.search(rf"\b{word}\b", line, re.IGNORECASE):
            return f"<li class='aside'>{escape(line)}</li>"
        line = re.sub(rf"\b{word}\b", r"<mark>\g<0></mark>", escape(line), flags=re.IGNORECASE)
        return "<li>" + re.sub(rf"\b{partner}\b", r"<u>\g<0></u>", line, flags=re.IGNORECASE) + "</li>"

    return f"<ul class='figure story' aria-label='A tiny text'>{''.join(map(marked, lines))}</ul>"


def bar(value: float, text: str, highest: float, lowest: float = 0, colour: str = "") -> str:
    """From zero, on a scale from `lowest` to `highest`. With a model's colour, it shows the whole scale."""
    start, length = ((amount / (highest - lowest)) for amount in (min(value, 0) - lowest, abs(value)))
    style = f"margin-left:{start:.1%};width:{length:.1%}"
    fill = colour or f"rgb({_sign_colour(value)})"
    shape = f"<i style='{style};background:{fill}'></i>"
    return f"<div class='bar{' share' if colour else ''}'><b>{escape(text)}</b><span>{shape}</span></div>"


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells are HTML. Each row starts with its name and ends with its bar."""
    head = "".join(f"<th scope='col'>{escape(name)}</th>" for name in header)
    body = "".join(
        f"<tr><th scope='row'>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    return (
        f"<table class='figure bars'><caption>{escape(caption)}</caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def uuas_bars(caption: str, shares: dict[str, float]) -> str:
    """`shares` go by model."""
    rows = [
        (CATALOGUE[name].title, bar(share, f"{share:.0%}", 1, colour=model_colour(name)))
        for name, share in shares.items()
    ]
    return table(caption, (), rows)


def two_readings(readings: Sequence[Reading], target: str, hidden: str, cpmi: float) -> str:
    chances = [math.exp(reading.log_probability) for reading in readings]
    percents = [f"{rounded(100 * chance)}%" for chance in chances]
    blanks = {Role.TARGET: "<mark class='blank'>?</mark>", Role.HIDDEN: "<span class='blank'>hidden</span>"}
    parts = [
        f"<section><small>{label} “{escape(hidden)}”, the model reads</small>"
        f"<p>{' '.join(blanks.get(role) or escape(word) for word, role in reading.words)}</p>"
        f"<small>Its chance that <mark>?</mark> is “{escape(target)}”</small>"
        f"{bar(chance, percent, 1, colour=model_colour(LESSON_MODEL))}</section>"
        for label, reading, chance, percent in zip(
            ("With", "Without"), readings, chances, percents, strict=True
        )
    ]
    total = f"<p class='sum'>CPMI = ln({percents[0]} ÷ {percents[1]}) ≈ <b>{number(cpmi, 1)}</b></p>"
    return f"<div class='figure readings'>{''.join(parts)}{total}</div>"


def matrix_table(
    sentence: Sentence,
    matrix: Matrix,
    caption: str,
    outlined: Collection[Cell] = (),
    is_lit: Callable[[Cell], bool] | None = None,
) -> str:
    """Cells that are neither lit nor outlined fade."""
    reach = float(np.nanmax(np.abs(matrix)))

    def cell(place: Cell) -> str:
        if place[0] == place[1]:
            return "<td></td>"
        value, is_faded = matrix[place], is_lit and not is_lit(place) and place not in outlined
        colour = f"rgb({_sign_colour(value)} / {0.75 * (abs(value) / reach) ** 0.7:.2f})"
        kind = "outlined" if place in outlined else "faded" if is_faded else "lit" if is_lit else ""
        meaning = {"outlined": " title='chosen'", "lit": " title='on offer'"}.get(kind, "")
        style = "" if is_faded else f" style='background:{colour}'"
        return f"<td class='{kind}'{meaning}{style}>{number(value, 1)}</td>"

    words = {at: escape(sentence.words[at]) for at in sentence.scored}
    head = "".join(f"<th scope='col'>{word}</th>" for word in words.values())
    body = "".join(
        f"<tr><th scope='row'>{word}</th>{''.join(cell((row, column)) for column in words)}</tr>"
        for row, word in words.items()
    )
    return (
        f"<table class='figure matrix'><caption>{escape(caption)}</caption>"
        f"<thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
