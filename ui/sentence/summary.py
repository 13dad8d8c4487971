"""The score, and whose tree it is measured against."""

import streamlit as st

from engine.glossary import GLOSSARY
from engine.models.trained.parser_facts import accuracy_note
from engine.scoring.scores import Scores
from engine.tasks.sentence.result import Result
from engine.tasks.sentence.trees import number
from engine.treebank.sentence import Origin
from engine.trees.metrics import agreement
from ui.text import plain


def score_row(result: Result, scored: list[Scores]) -> None:
    sentence, figures = result.sentence, dict[str, str]()
    counts = agreement(sentence, scored[0].edges(result.decoding)) if scored else None
    if counts and sentence.has_tree and counts.uuas is not None and counts.adjacent_uuas is not None:
        margin = counts.uuas - counts.adjacent_uuas
        figures = {"UUAS": number(counts.uuas), "Adjacent baseline": number(counts.adjacent_uuas)}
        figures["Margin"] = f"+{number(margin)}" if margin > 0 else number(margin)
    uuas = "UUAS (provisional)" if scored and not scored[0].complete else "UUAS"
    for name, label in {"UUAS": uuas, "Adjacent baseline": "Adjacent baseline", "Margin": "Margin"}.items():
        st.metric(label, figures.get(name, "–"), help=GLOSSARY[name], width="content")
    st.caption(origin_note(result), width="content")


def origin_note(result: Result) -> str:
    """Markdown that says whose tree is above the words, or why there is none."""
    sentence, treebank = result.sentence, result.choice.treebank
    if not any(head is not None for head in sentence.heads):
        if result.parse:
            return "**No reference tree yet.**"
        return "**No reference tree.** The parser is off, so the model's tree stands alone. You can draw one."
    name = sentence.sent_id or result.choice.index + 1
    place = plain(f"{treebank.name}, sentence {name}") if treebank else ""
    if sentence.scheme:
        start = "the parser's tree" if result.parse else f"the tree from {place}"
        start = "your edited tree" if sentence.origin is Origin.EDITED else start
        return f"Above: {start}, **rewritten** by {' + '.join(sentence.scheme)}."
    if sentence.origin is Origin.EDITED:
        unfinished = " It is scored once one word is the root, and every other has a head."
        return f"Above: a reference tree **edited by you**.{'' if sentence.has_tree else unfinished}"
    if result.parse:
        spec = result.parse.scores.spec
        by = f"{plain(spec.title)}, whose labels may not be UD" if not spec.weights else "our UD parser"
        accuracy = accuracy_note(spec, result.choice.language) or "It can be wrong."
        return f"Above: a reference tree **predicted** by {by}. {plain(accuracy)}"
    if sentence.origin is Origin.GOLD:
        return f"Above: the **gold** tree from {place}."
    return f"Above: a **{sentence.origin}** reference tree from {place}."
