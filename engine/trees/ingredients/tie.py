"""What a model's own tree is decoded from."""

from engine.trees.ingredients.record import Ingredient

INGREDIENT = Ingredient(
    "Tie",
    "The square root of the pair's two scores added up. CPMI counts without its sign.",
    lambda words, model: model.ties,
    reads_model=True,
)
