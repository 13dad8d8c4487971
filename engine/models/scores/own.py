"""The score of a model that gives its matrix directly. No suffix names it."""

from engine.models.spec import Score

OWN = Score(name="own", title="score", explanation="The model's own.", meaning="its score for “{other}”")
