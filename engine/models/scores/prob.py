"""The difference of the two probabilities whose log ratio is CPMI."""

from dataclasses import replace

import numpy as np

from engine.models.scores.cpmi import CPMI

PROB = replace(
    CPMI,
    name="prob",
    title="Prob",
    explanation="A word's probability with another word in view, minus its probability with that one hidden.",
    citation="Wu, Chen, Kao and Liu (2020)",
    meaning="{seen} − {unseen}",
    stored_as=CPMI.name,
    matrix=lambda values: CPMI.matrix(np.exp(values)),
)
