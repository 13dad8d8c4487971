"""Comparisons of models whose scores ship for the demo, so that they show at once."""

from typing import NamedTuple


class Ready(NamedTuple):
    label: str
    question: str
    models: tuple[str, ...]
    tab: str  # of the Models page, as its link names it


MULTILINGUAL = ("mbert", "xlm-r")  # compared on any treebank that is not English
READY = (
    Ready(
        "Agreement",
        "Do the models agree with each other?",
        ("distilbert", "bert-base", "mbert", "distilgpt2"),
        "overlap",
    ),
    Ready("Recipe", "What does a model add to simple cues?", ("recipe-en", "distilbert"), "recipe"),
    Ready(
        "Masked or left to right",
        "Does reading both ways help?",
        ("bert-base", "roberta", "modernbert", "gpt2", "pythia-160m"),
        "accuracy",
    ),
    Ready(
        "By size",
        "Does a larger model find more arcs?",
        ("distilbert", "bert-base", "bert-large"),
        "checkpoints",
    ),
    Ready(
        "Ways of hiding",
        "Does it matter how a word is hidden?",
        ("pythia-70m", "pythia-70m:delete", "pythia-70m:marginal"),
        "accuracy",
    ),
    Ready(
        "Dist by layer", "In which layer do words move each other?", ("distilbert:dist-all",), "checkpoints"
    ),
    Ready(
        "Attention by layer",
        "Which layer's attention follows the arcs?",
        ("distilbert:attention-all",),
        "checkpoints",
    ),
)
