"""Several models on the same sentences."""

from engine.analyses.ready import READY
from ui.corpus.page import open_comparison
from ui.corpus.ready import ready_picker
from ui.corpus.tabs import show_analyses
from ui.runtime import policy
from ui.state import remembered

KEY, TAB = "compared", "comparison"
models = READY[0].models if policy().may_name_models else policy().models

remembered(TAB, READY[0].tab)  # a link's tab waits while there is nothing to show
if comparison := open_comparison(KEY, models, ready_picker(KEY, TAB, models)):
    show_analyses("models", TAB, comparison, KEY)
