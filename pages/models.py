"""Several models on the same sentences."""

from functools import partial

from engine.analyses.views_across import difference_view, jaccard_view
from ui.corpus.display import show_tabs
from ui.corpus.page import open_comparison
from ui.corpus.tabs import Tabs, analysis_tabs, checkpoints, disagreements, tab
from ui.runtime import policy
from ui.state import remembered

KEY = "compared"
models = policy().models if policy().classroom else ("distilbert", "bert-base", "mbert", "distilgpt2")

remembered("comparison", "overlap")  # a link's tab waits while there is nothing to show
if comparison := open_comparison(KEY, models, "Do the models agree with each other?"):
    tabs: Tabs = {
        "Overlap": tab(jaccard_view, comparison),
        "Differences": tab(difference_view, comparison),
        "Disagreements": partial(disagreements, comparison),
        "Checkpoints": partial(checkpoints, comparison, KEY),
    }
    show_tabs("comparison", tabs | analysis_tabs(comparison))
