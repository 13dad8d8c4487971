"""`python -m tools.pos_gap PENN_PROBE`: POS-CPMI with each of our known differences from the paper.

cpmi train probe UD_English-EWT --model bert-base --precision bfloat16 --tagset xpos -o PENN_PROBE

On every 10th sentence of English PUD, POS-CPMI's UUAS minus CPMI's is -0.076, where the paper has +0.02. It
is -0.068 with Penn tags, -0.052 with the formula of the authors' program, -0.055 with both, -0.064 under the
rule `case`, and -0.045 with all three. The paper's probe was trained and tested on newspaper text, a
difference that cannot be measured without the Penn Treebank.
"""

import sys
from collections.abc import Callable, Sequence

import numpy as np

import cpmi_explorer as cpmi
from engine.models.resolve import resolve_model
from engine.models.scores.cpmi import CPMI
from engine.scoring.request import Settings, treebank_requests
from engine.scoring.service import ScoreService
from engine.tasks.replication.languages import ENGLISH_PUD
from tools.shipping import every, load_once

EVERY = 10
LEXICAL = "bert-base"


def programs_formula(model: str) -> Callable[[Sequence[str]], np.ndarray]:
    """log((1 + p₁) / (1 + p₂)), from the stored log-probabilities."""
    treebank, service = load_once(ENGLISH_PUD), ScoreService()
    matrices = {}
    for request in treebank_requests(resolve_model(model), treebank, every(EVERY)(treebank), Settings()):
        table = service.score(request).table
        assert table is not None
        softened = np.log1p(np.exp(table.values))
        matrices[request.sentence.words] = np.nan_to_num(CPMI.matrix(softened))
    return lambda words: matrices[tuple(words)]


if __name__ == "__main__":
    probes = {"universal tags": f"{LEXICAL}:pos", "Penn tags": f"{LEXICAL}:pos={sys.argv[1]}"}
    formulas = {f"{tags}, 1 + p": programs_formula(model) for tags, model in probes.items()}
    models = {**probes, **formulas, LEXICAL: LEXICAL}
    for scheme in ((), ("case",)):
        result = cpmi.evaluate(ENGLISH_PUD, models, every=EVERY, scheme=scheme, normalize=False)
        print(f"Rules: {', '.join(scheme) or 'none'}")
        print(result.table()[["model", "uuas"]].round(3).to_string(index=False))
        print(result.table("paired_differences").round(3).to_string(index=False))
