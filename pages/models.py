"""Several models on the same sentences."""

from functools import partial

from engine.tasks.evaluate.analyses.ready import READY
from ui.corpus.page import open_comparison
from ui.corpus.ready import models_to_compare, ready_picker
from ui.corpus.recipe import recipe_tab
from ui.corpus.tabs import show_analyses
from ui.state import remembered

KEY, TAB = "compared", "comparison"

remembered(TAB, READY[0].tab)  # a link's tab waits while there is nothing to show
if report := open_comparison(KEY, models_to_compare, partial(ready_picker, KEY, TAB)):
    show_analyses("models", TAB, report.basis.comparison, KEY, {"Recipe": partial(recipe_tab, report, KEY)})
