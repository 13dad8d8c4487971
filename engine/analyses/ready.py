"""Comparisons of models whose scores ship for the demo, so that they show at once."""

from typing import NamedTuple


class Ready(NamedTuple):
    label: str
    question: str
    models: tuple[str, ...]
    tab: str  # of the Models page, as its link names it


READY = (
    Ready(
        "Agreement",
        "Do the models agree with each other?",
        ("distilbert", "bert-base", "mbert", "distilgpt2"),
        "overlap",
    ),
    Ready(
        "Masked or left to right",
        "Does reading both ways help?",
        ("bert-base", "roberta", "modernbert", "gpt2", "pythia-160m"),
        "accuracy",
    ),
)
