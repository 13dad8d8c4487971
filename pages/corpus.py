"""Every analysis of the paper, for one treebank."""

from functools import partial

from ui.corpus.display import show_tabs
from ui.corpus.page import open_comparison
from ui.corpus.tabs import all_sentences, analysis_tabs
from ui.runtime import policy
from ui.state import remembered

remembered("analysis", "accuracy")  # a link's tab waits while there is nothing to show
if comparison := open_comparison(
    "corpus_models", policy().models[:1], "Does the model find the treebank's arcs?"
):
    show_tabs("analysis", analysis_tabs(comparison) | {"Sentences": partial(all_sentences, comparison)})
