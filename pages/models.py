"""Several models on the same sentences."""

from functools import partial

from engine.studies.views_across import difference_view, jaccard_view
from ui.corpus.display import show_tabs
from ui.corpus.page import open_comparison
from ui.corpus.tabs import analysis_tabs, checkpoints, disagreements, tab
from ui.runtime import policy

KEY = "compared"
models = policy().models if policy().classroom else ("distilbert", "bert-base", "mbert", "distilgpt2")

if comparison := open_comparison(KEY, models, "Do the models agree with each other?"):
    show_tabs(
        "comparison",
        {
            "Overlap": tab(jaccard_view, comparison),
            "Differences": tab(difference_view, comparison),
            "Disagreements": partial(disagreements, comparison),
            "Checkpoints": partial(checkpoints, comparison, KEY),
        }
        | analysis_tabs(comparison),
    )
