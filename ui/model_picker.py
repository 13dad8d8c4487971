"""Choosing models, with what each one is and what it will cost."""

from collections.abc import Sequence

import streamlit as st

from engine.models.catalogue import CATALOGUE
from engine.models.resolve import score_suffixes, title_of, with_layers
from engine.models.scores import SCORES
from engine.models.spec import ModelSpec
from engine.scoring.model_facts import catalogue_facts, facts_of
from ui.runtime import open_model, policy, service
from ui.server.library import named_file
from ui.state import change, kept, remembered, setting
from ui.text import errors_shown, plain, show_error

MAX_MODELS = 12
_OPEN_HELP = "Choose one, or type any Hugging Face id (`id@revision` for a checkpoint), folder or file."


def model_picker(language: str) -> str:
    """Returns the name, for `open_model`. Its score is chosen with `score_picker`."""
    rules = policy()
    default = rules.default_model(language)
    name = remembered("model", default)
    if not rules.offers(name):
        show_error("That model is not offered in this classroom, so the default is shown.")
        name = remembered("model", default, rules.offers)
    base = st.session_state["_base"] = split_score(name)[0]
    st.selectbox(
        "Model",
        _options([base]),
        format_func=lambda name: (
            CATALOGUE[name].bare_title if name in CATALOGUE else named_file(name) or name
        ),
        key="_base",
        on_change=lambda: change(model=st.session_state["_base"]),
        accept_new_options=rules.may_name_models,
        help=_explained(base),
        width=190,
    )
    return name


def score_picker() -> None:
    base, suffix = split_score(setting("model"))
    if suffixes := _suffixes(base):
        st.session_state["_score"] = suffix or "cpmi"
        st.selectbox(
            "Score",
            ["cpmi", *suffixes],
            format_func=lambda score: (
                SCORES[score].title if score in SCORES else score.replace("-", " ").capitalize()
            ),
            key="_score",
            on_change=lambda: change(model=f"{base}:{st.session_state['_score']}".removesuffix(":cpmi")),
            help="\n\n".join(f"**{score.title}.** {score.explanation}" for score in SCORES.values()),
        )


def split_score(name: str) -> tuple[str, str]:
    """A model's name, and the suffix of its score where that can be chosen."""
    base, _, suffix = name.partition(":")
    return (base, suffix) if suffix in _suffixes(base) else (name, "")


def _suffixes(name: str) -> list[str]:
    return score_suffixes(CATALOGUE[name]) if name in CATALOGUE and policy().may_name_models else []


def models_picker(label: str, key: str, default: Sequence[str]) -> list[ModelSpec]:
    """Several models. One that cannot be opened gets its message and is left out."""
    rules = policy()
    names = remembered(key, list(filter(rules.offers, default)), rules.offers)
    scores = (
        []
        if not rules.may_name_models
        else [
            f"{row.name}:{suffix}"
            for row in CATALOGUE.values()
            for suffix in score_suffixes(row, every_layer=False)
        ]
    )
    st.multiselect(
        label,
        _options([*scores, *st.session_state[key]]),
        format_func=title_of,
        accept_new_options=rules.may_name_models,
        select_all=False,
        help=_OPEN_HELP if rules.may_name_models else None,
        **kept(key),
    )
    if left_out := ", ".join(map(title_of, names[MAX_MODELS:])):
        st.warning(plain(f"At most {MAX_MODELS} models are compared at once. Left out: {left_out}."))
    specs: dict[str, ModelSpec] = {}
    for name in names[:MAX_MODELS]:
        with errors_shown():
            specs |= {each: open_model(each) for each in with_layers([name])}
    return list(specs.values())


def model_summary(spec: ModelSpec) -> str:
    """One line of Markdown."""
    facts = facts_of(spec, service().stopwatch)
    parts = (facts.family, facts.size, facts.languages, facts.state, f"{facts.speed} for 20 words")
    return f"**{plain(facts.title)}**: {plain(' · '.join(filter(None, parts)))}"


def model_table() -> None:
    """Every model on offer, to compare before choosing."""
    rows = [row for row in catalogue_facts(service().stopwatch) if row.name in _options([])]
    columns = ("Name", "Model", "Family", "Size", "Languages", "State", "20 words take")
    st.dataframe([dict(zip(columns, row, strict=True)) for row in rows], hide_index=True, height="content")


def _explained(name: str) -> str:
    facts = [model_summary(CATALOGUE[name])] if name in CATALOGUE else []
    return "\n\n".join([*facts, _OPEN_HELP] if policy().may_name_models else facts)


def _options(more: Sequence[str]) -> list[str]:
    return list(dict.fromkeys((*policy().listed_models, *more)))
