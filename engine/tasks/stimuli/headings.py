"""What the columns of a table of stimuli are called."""

import re
from collections.abc import Iterable, Sequence

from engine.errors import CpmiError

SENTENCE, ITEM, CONDITION = "sentence", "item", "condition"
MINIMAL_PAIR = {"sentence_good": "good", "sentence_bad": "bad"}
MULTIBLIMP = {"sen": "good", "wrong_sen": "bad"}
_SPELLINGS = {
    SENTENCE: "sentences?",
    ITEM: "items?|item_?(id|no|nr|num|number|#)",
    CONDITION: "conds?|conditions?|condition_?(name|label)",
    **{name: name for name in MINIMAL_PAIR | MULTIBLIMP},
}


class NoHeaderError(CpmiError):
    """`headings` are those that the table seems to have, for a page to offer as conditions or regions."""

    def __init__(
        self, name: str, headings: Iterable[str], named: Sequence[str] = (), kind: str = "conditions"
    ) -> None:
        self.headings = list(dict.fromkeys(filter(None, headings)))
        self.cause = f"{name} has no column headed sentence"
        if named:
            self.cause = f"{name} has no column for each of the {kind} {', '.join(named)[:80]}"
        remedy = (
            "Head the columns item, condition and sentence or, if each condition or region has a column of "
            "its own, name those with --conditions A,B or --regions A,B."
        )
        super().__init__(f"{self.cause}; it begins with {', '.join(self.headings)[:80]!r}. {remedy}")


def known_names(headings: Iterable[str], conditions: Sequence[str] = ()) -> list[str]:
    """Headings that we know, as we spell them. A loose spelling counts where the exact one is absent.

    >>> known_names(["Item No.", "Conditions", "Sentence", "sentences", "Notes"])
    ['item', 'condition', 'sentence', 'sentences', 'Notes']
    """
    names = [heading.strip() for heading in headings]
    plain = list(map(_plain, names))
    for known, spellings in _SPELLINGS.items():
        loose = [at for at, each in enumerate(plain) if re.fullmatch(spellings, each)]
        for at in [at for at in loose if plain[at] == known] or loose[:1]:
            names[at] = known
    for condition in conditions:  # aB and Ab may be two of them
        if condition not in names and _plain(condition) in plain:
            names[plain.index(_plain(condition))] = condition
    return names


def sentence_columns(names: Iterable[str], conditions: Sequence[str] = ()) -> dict[str, str]:
    """The columns that hold sentences, each with its condition if it stands for one. Empty if absent."""
    present = set(names)
    layouts = (
        [dict(zip(conditions, conditions, strict=True))]
        if conditions
        else [{SENTENCE: ""}, MINIMAL_PAIR, MULTIBLIMP]
    )
    return next((layout for layout in layouts if layout.keys() <= present), {})


def fit(cells: Iterable[str], conditions: Sequence[str] = ()) -> int:
    """How many headings of ours a row has, or 0 if it cannot be the header. A title may read "Sentences"."""
    names = set(known_names(cells, conditions))
    return len(names & {*_SPELLINGS, *conditions}) if sentence_columns(names, conditions) else 0


def _plain(heading: str) -> str:
    return re.sub(r"[\s_.-]+", "_", heading.casefold()).strip("_")
