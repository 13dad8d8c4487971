"""Every analysis of the paper, for one treebank."""

from ui.corpus.page import open_comparison
from ui.corpus.tabs import show_analyses
from ui.runtime import policy
from ui.state import remembered

KEY = "corpus_models"

remembered("analysis", "accuracy")  # a link's tab waits while there is nothing to show
if comparison := open_comparison(KEY, policy().models[:1], "Does the model find the treebank's arcs?"):
    show_analyses("corpus", "analysis", comparison, KEY)
