"""Every analysis of the paper, for one treebank."""

from ui.corpus.page import open_comparison
from ui.corpus.tabs import show_analyses
from ui.runtime import policy
from ui.state import remembered

KEY = "corpus_models"
QUESTION = "Does the model find the treebank's arcs?"

remembered("analysis", "accuracy")  # a link's tab waits while there is nothing to show
if report := open_comparison(KEY, lambda language: [policy().default_model(language)], lambda _: QUESTION):
    show_analyses("corpus", "analysis", report.basis.comparison, KEY)
