import pytest

from engine.models.resolve import resolve_model, with_layers
from engine.scoring.request import treebank_requests
from engine.scoring.service import ScoreService
from engine.tasks.evaluate.analyses.ready import READY
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named
from engine.treebank.load import load_treebank


@pytest.mark.parametrize("ready", READY, ids=lambda ready: ready.label)
def test_a_ready_comparison_needs_no_model_and_opens_a_tab_that_exists(ready):
    demo, service = load_treebank("demo"), ScoreService()
    for name in with_layers(ready.models):
        assert not service.unfinished(treebank_requests(resolve_model(name), demo, range(len(demo))))
    tabs = {each.tab.split()[0].lower() for each in map(analysis_named, ANALYSES) if "models" in each.pages}
    assert ready.tab in (*tabs, "recipe")  # the page adds that one
