"""A recipe: a weighted sum of ingredients that scores each head for each dependent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from engine.trees.ingredients import INGREDIENTS

if TYPE_CHECKING:
    from engine.models.spec import ModelSpec


@dataclass(frozen=True)
class Term:
    ingredient: str
    weight: float
    model: ModelSpec | None = None
    without_models: float | None = None  # a cue's weight when it was tuned with no model

    @property
    def title(self) -> str:
        title = INGREDIENTS[self.ingredient].title
        return f"{self.model.title}: {title.lower()}" if self.model else title


@dataclass(frozen=True)
class Recipe:
    terms: tuple[Term, ...]
    tuned_on: str = ""  # the treebank
    seen: frozenset[str] = frozenset()  # the fingerprints of the sentences that tuned it

    @cached_property
    def models(self) -> tuple[ModelSpec, ...]:
        return tuple(dict.fromkeys(term.model for term in self.terms if term.model))

    @cached_property
    def ingredients(self) -> tuple[tuple[str, int | None], ...]:
        """Each term's ingredient, and the place of its model in `models`."""
        return tuple((t.ingredient, self.models.index(t.model) if t.model else None) for t in self.terms)

    @cached_property
    def weights(self) -> tuple[float, ...]:
        return tuple(term.weight for term in self.terms)

    @property
    def without_models(self) -> Recipe | None:
        """Its cues as they were tuned on their own, if they were."""
        cues = (Term(t.ingredient, t.without_models) for t in self.terms if t.without_models is not None)
        return replace(self, terms=terms) if (terms := tuple(cues)) else None

    @property
    def description(self) -> str:
        terms = (
            f"{t.weight:+g} × {t.ingredient}{f' of {t.model.name}' if t.model else ''}" for t in self.terms
        )
        tuned = f", tuned on {len(self.seen):,} other sentences, from {self.tuned_on}" if self.seen else ""
        return f"the best projective tree of heads under the recipe {' '.join(terms)}{tuned}"

    def weighted(self, weights: Sequence[float]) -> Recipe:
        terms = (replace(term, weight=weight) for term, weight in zip(self.terms, weights, strict=True))
        return replace(self, terms=tuple(terms))


# The 2 is the best of 1, 2, 4 and 8 on English EWT's development file. A tie goes to the later head.
FREQUENCY = Recipe((Term("distance", -1), Term("rarity", 2), Term("side", 1e-4)))
