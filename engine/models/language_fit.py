"""The check that every road to a score passes: was the model trained on the text's language?"""

from collections.abc import Iterable

from engine.models.catalogue import CATALOGUE
from engine.models.defaults import default_model
from engine.models.spec import ModelSpec
from engine.treebank.typed import languages


def language_warning(specs: Iterable[ModelSpec], language: str) -> str:
    """Empty if all of them read the language. No default fails it, so it concerns models that were named."""
    unfit = [spec for spec in dict.fromkeys(specs) if not spec.reads(language)]
    if not unfit:
        return ""
    titles = " and ".join(f"{spec.title} ({spec.languages} only)" for spec in unfit)
    name, better = languages().get(language, language), CATALOGUE[default_model(language)]
    return (
        f"This text is in {name}, which {titles} cannot read, so those scores mean little. "
        f"Use {better.title} ({better.name})."
    )
