import pytest

from engine.models.trained.weights_file import read_info
from engine.paths import SHIPPED_WEIGHTS
from engine.tasks.replication.training_curve import training_curve

CELLS = ("lstm", "onlstm", "onlstm-syd")


@pytest.mark.parametrize("cell", CELLS)
def test_a_curve_ends_at_the_shipped_weights(cell):
    rows = training_curve().table.query("model == @cell")
    shipped = read_info(SHIPPED_WEIGHTS / f"{cell}.safetensors")
    assert len(rows) > 2 and rows["epochs"].is_monotonic_increasing
    assert rows["perplexity"].iloc[-1] == pytest.approx(shipped.quality["dev_perplexity"])


def test_each_model_has_both_lines_and_one_entry_in_the_legend():
    part = training_curve()
    for cell in CELLS:
        uuas, perplexity = (line for line in part.figure()["data"] if line["legendgroup"] == cell)
        rows = part.table.query("model == @cell")
        assert (list(uuas["y"]), list(perplexity["y"])) == (list(rows["uuas"]), list(rows["perplexity"]))
        assert (uuas["showlegend"], perplexity["showlegend"]) == (True, False)
