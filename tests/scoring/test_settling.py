"""What the service and the cache do with int8."""

from dataclasses import replace

import numpy as np
import pytest

from engine.models.protocol import ScoreTable
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.disk_store import Entry
from engine.scoring.request import Request, Settings
from engine.scoring.service import ScoreService
from engine.scoring.transfer import export_pack, import_packs
from engine.trees.decoding import DECODERS, Decoding
from tests.support import sentence

EXACT = Request(resolve_model("distilbert"), sentence("a b c d e , f g h i j k ."))
ROUNDED = replace(EXACT, settings=Settings(precision="int8"))
RANDOM = np.random.default_rng(3)
TRUTH = -RANDOM.exponential(0.3, (13, 13)).astype(np.float32) * ~np.eye(13, dtype=bool)
ERRORS = RANDOM.choice([-0.03, 0.03], (13, 13)).astype(np.float32) * ~np.eye(13, dtype=bool)


class NoisyModel:
    """Stands in for the pool. In int8 every pair is a little off."""

    def __init__(self):
        self.asked = []

    def scorer(self, spec, precision="float32", *_):
        def fill(passage, wanted):
            self.asked.append((precision, int(wanted.sum())))
            values = np.where(wanted, TRUTH + ERRORS if precision == "int8" else TRUTH, np.nan)
            yield ScoreTable(values, rounded=wanted & (ERRORS != 0) if precision == "int8" else None)

        return type("Scorer", (), {"fill": staticmethod(fill)})


def service(folder=None):
    return ScoreService(ScoreCache(folder), NoisyModel())


def trees(scores):
    return [scores.edges(Decoding(decoder)) for decoder in DECODERS]


@pytest.mark.parametrize("model", ["distilbert", "distilbert:prob"])
def test_close_calls_are_settled_exactly_and_the_trees_are_those_of_float32(model, tmp_path):
    exact, rounded = (replace(request, spec=resolve_model(model)) for request in (EXACT, ROUNDED))
    *_, last = steps = list(service().steps(rounded))
    assert not steps[0].complete and not steps[0].missing.any()
    assert trees(steps[0]) != trees(last) == trees(service(tmp_path / "other").score(exact))
    settled = rounded.wanted & ~last.table.rounded
    assert (last.table.values[settled] == TRUTH[settled]).all() and last.precision == "int8"


def test_rounded_numbers_never_answer_float32_and_exact_ones_answer_int8():
    service().score(ROUNDED)
    again = service()
    assert again.score(ROUNDED).precision == "int8" and not again.pool.asked
    assert again.lookup([EXACT])[0].table is None
    assert again.score(EXACT).precision == "float32"
    for each in (again, service()):
        [scores] = each.lookup([ROUNDED])
        assert scores.precision == "float32" and (scores.table.values == TRUTH)[EXACT.wanted].all()


def test_a_run_that_was_cancelled_before_settling_resumes_with_the_close_calls():
    steps = service().steps(ROUNDED)
    next(steps)
    steps.close()
    again = service()
    assert again.unfinished([ROUNDED])
    again.score_corpus([ROUNDED])
    assert {precision for precision, _ in again.pool.asked} == {"float32"}
    assert not service().unfinished([ROUNDED])


def test_a_pack_keeps_the_marks_and_a_table_that_lost_them_is_not_trusted(tmp_path):
    first, second, third = (service(tmp_path / name) for name in "abc")
    table = first.score(ROUNDED).table
    export_pack(first.cache, tmp_path / "pack", [ROUNDED.spec])
    import_packs(second.cache, [tmp_path / "pack"])
    assert (second.lookup([ROUNDED])[0].table.rounded == table.rounded).all()
    third.cache.disk.write([Entry(ROUNDED.key, ROUNDED.identity, replace(table, rounded=None))])
    assert third.lookup([ROUNDED])[0].table is None


def test_what_int8_cannot_speed_up_is_a_float32_request():
    assert ROUNDED.key != EXACT.key == ROUNDED.only([(0, 1)]).key
    for name in ("gpt2", "distilbert:dist", "lstm"):
        assert len({replace(each, spec=resolve_model(name)).key for each in (EXACT, ROUNDED)}) == 1
