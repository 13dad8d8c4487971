"""Which relations are found when their words are not neighbours?"""

from dataclasses import replace
from functools import partial

from engine.tasks.evaluate.analyses import recall_by_label

ANALYSIS = replace(
    recall_by_label.ANALYSIS,
    title="Recall by label, without adjacent arcs",
    table=partial(recall_by_label.recall_by_label, far_only=True),
    focus=partial(recall_by_label.gold_with_label, far_only=True),
    needs="These sentences have no labelled arc longer than 1.",
    toggle="Leave out arcs between neighbours",
)
