"""The 8-bit pass against float32, on tiny random models."""

import threading

import numpy as np
import pytest
import torch

from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.models.transformer.int8.processor import has_fast_int8
from tests.models.transformer.test_transformers import passage
from tests.tiny_models import save_tiny_model

pytestmark = pytest.mark.skipif(not has_fast_int8(), reason="needs an x86 processor with AVX2")
POOL = ModelPool("cpu")
WORDS = "the big cat Zq sat on the old mat"
OFF_DIAGONAL = ~np.eye(9, dtype=bool)


def table(name, precision, text=None):
    text = text or passage(WORDS)
    wanted = np.ones((len(text.sentence),) * 2, bool)
    return [*POOL.scorer(resolve_model(name), precision).fill(text, wanted)][-1]


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("context", ["", "we saw a fox ."])
def test_the_diagonal_is_exact_and_the_pairs_are_close(kind, context, tiny_model):
    text = passage(WORDS, context, context)
    exact, rounded = (table(tiny_model(kind), precision, text) for precision in ("float32", "int8"))
    errors, scores = np.abs(rounded.values - exact.values), exact.values - exact.values.diagonal()[:, None]
    assert errors.diagonal().max() < 1e-5 and (rounded.rounded == OFF_DIAGONAL).all()
    assert 0 < errors[OFF_DIAGONAL].mean() < 0.05 * np.abs(scores[OFF_DIAGONAL]).mean()


def test_a_product_rounds_only_the_difference_and_does_not_saturate():
    from engine.models.transformer.int8.product import Product

    torch.manual_seed(0)
    layer, typical = torch.nn.Linear(256, 64).requires_grad_(False), 100 * torch.randn(1, 256)
    product = Product(layer)
    differences = torch.cat([torch.randn(40, 256), 30 * layer.weight[:5], torch.zeros(1, 256)])
    ours = product((typical + differences).numpy(), product.base(typical), np.zeros(46, np.int64))
    assert (ours - layer(typical + differences)).abs().max() < 0.05


def test_several_cores_give_one_cores_numbers_and_leave_torch_as_it_was(tiny_model):
    before, expected, seen = torch.get_num_threads(), table(tiny_model(), "int8"), []
    torch.set_num_threads(3)
    try:
        np.testing.assert_allclose(table(tiny_model(), "int8").values, expected.values, atol=5e-3)
        later = threading.Thread(target=lambda: seen.append(torch.get_num_threads()))
        later.start()
        later.join()
        assert (torch.get_num_threads(), *seen) == (3, 3)
    finally:
        torch.set_num_threads(before)


def test_a_short_sentence_is_not_worth_rounding(tiny_model):
    assert table(tiny_model(), "int8", passage("a cat sat")).rounded is None


@pytest.mark.parametrize(
    ("kind", "suffix", "settings", "cause"),
    [
        ("gpt2", "", {}, "only for CPMI"),
        ("bert", ":dist", {}, "only for CPMI"),
        ("bert", "", {"hidden_act": "relu"}, "do not fit"),
    ],
)
def test_other_models_run_in_float32_and_say_so_once(kind, suffix, settings, cause, tmp_path, caplog):
    name = f"{save_tiny_model(kind, tmp_path, **settings)}{suffix}"
    assert all(table(name, "int8").rounded is None for _ in range(2))
    [line] = caplog.messages
    assert "runs in float32" in line and cause in line


def test_hardware_that_gains_nothing_is_named(monkeypatch):
    spec = resolve_model("distilbert")
    assert not ModelPool().int8_obstacle(spec) and "GPU" in ModelPool("cuda").int8_obstacle(spec)
    monkeypatch.setattr("engine.models.pool.has_fast_int8", lambda: False)
    assert "AVX2" in ModelPool().int8_obstacle(spec)
