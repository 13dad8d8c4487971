"""Several models on the same sentences."""

from ui.corpus.page import open_comparison
from ui.corpus.tabs import show_analyses
from ui.runtime import policy
from ui.state import remembered

KEY = "compared"
models = ("distilbert", "bert-base", "mbert", "distilgpt2") if policy().may_name_models else policy().models

remembered("comparison", "overlap")  # a link's tab waits while there is nothing to show
if comparison := open_comparison(KEY, models, "Do the models agree with each other?"):
    show_analyses("models", "comparison", comparison, KEY)
