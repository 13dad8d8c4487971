"""A recipe's weights as sliders. They stand in the link, and every tab follows them."""

import zlib

import streamlit as st

from engine.models.families.recipe import HEAVIEST, recipe_of, reweighted
from engine.models.spec import ModelSpec
from engine.trees.ingredients import INGREDIENTS
from ui.state import change, is_default, remembered
from ui.text import plain

WIDTH, REACHES = 170, (1.5, 10.0, 100.0, HEAVIEST)


def as_adjusted(spec: ModelSpec) -> ModelSpec:
    if not has_sliders(spec):
        return spec
    own = st.session_state[f"_own {_key(spec)}"] = recipe_of(spec).weights
    return reweighted(spec, remembered(_key(spec), own, lambda all_: all(abs(w) <= HEAVIEST for w in all_)))


def has_sliders(spec: ModelSpec) -> bool:
    return bool(spec.recipe and spec.weights)


def show_sliders(spec: ModelSpec) -> None:
    recipe, state = recipe_of(spec), st.session_state
    keys = [f"_weight {place}" for place in range(len(recipe.terms))]
    with st.container(horizontal=True, gap="small"):
        for key, term, own in zip(keys, recipe.terms, state[f"_own {_key(spec)}"], strict=True):
            state[key] = float(term.weight)
            reach = next(each for each in REACHES if each >= max(abs(term.weight), abs(own)))
            st.slider(
                plain(term.title),
                -reach,
                reach,
                step=0.01,
                help=INGREDIENTS[term.ingredient].explanation,
                width=WIDTH,
                key=key,
                on_change=lambda: change(**{_key(spec): tuple(state[each] for each in keys)}),
            )


def reset_button(spec: ModelSpec) -> None:
    key = _key(spec)
    st.button("Reset", icon=":material/undo:", disabled=is_default(key), on_click=change, kwargs={key: None})


def _key(spec: ModelSpec) -> str:
    """It is the same whatever the weights are, and another for another recipe."""
    recipe = repr((spec.weights_file.parts[-2:], recipe_of(spec).ingredients))
    return f"weights_{zlib.crc32(recipe.encode()):x}"
