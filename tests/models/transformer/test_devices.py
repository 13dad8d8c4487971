"""Device placement. Without a GPU, torch's `meta` device stands in: it holds shapes but no numbers."""

import numpy as np
import pytest
import torch
import transformers as hf
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.models.transformer.mask_plan import plan_masked
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.scorers import WordScorer
from tests.models.transformer.test_transformers import passage, plain_model
from tests.tiny_models import KINDS


class Placements(TorchDispatchMode):
    """The devices of all operands but scalars."""

    def __init__(self):
        super().__init__()
        self.devices = set()

    def __torch_dispatch__(self, operation, types, arguments=(), named=None):
        tensors = (each for each in tree_leaves((arguments, named)) if isinstance(each, torch.Tensor))
        self.devices |= {tensor.device.type for tensor in tensors if tensor.ndim}
        return operation(*arguments, **named or {})


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta", "electra", "xlnet"])
def test_batches_are_built_and_run_on_the_models_device(kind, tiny_model):
    folder, spec = tiny_model(kind), resolve_model(tiny_model(kind))
    model = type(plain_model(folder)).from_pretrained(folder).to("meta")
    scorer = WordScorer(
        Pretrained(
            model, hf.AutoTokenizer.from_pretrained(folder), spec.transformer, spec.left_to_right, kind
        )
    )
    scorer.token_budget = 30
    framed = scorer.pretrained.frame(passage())
    plan = plan_masked(framed.bounds, np.ones((6, 6), bool))
    batches = scorer.run(framed, plan, scorer.reader.log_probs)
    next(batches)  # the plan is copied to the device once, here
    with Placements() as placements:
        results = [result for _, result in batches]
    assert len(results) > 1 and placements.devices == {"meta"}


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize(
    ("kind", "score"), [*((k, "") for k in KINDS), ("bert", ":dist"), ("bert", ":attention-1")]
)
def test_cuda_gives_the_cpus_numbers(kind, score, tiny_model):
    spec = resolve_model(tiny_model(kind) + score)
    tables = [
        [*ModelPool(device).scorer(spec).fill(passage(), np.ones((6, 6), bool))][-1]
        for device in ("cpu", "cuda")
    ]
    np.testing.assert_allclose(tables[0].values, tables[1].values, atol=1e-3)
