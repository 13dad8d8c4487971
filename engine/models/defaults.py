"""The models that are used when none is named. `cpmi --help` reads this, so it imports nothing."""

DEFAULT_MODEL = "distilbert"
MULTILINGUAL_MODEL = "mbert"


def default_model(language: str) -> str:
    """For text in the language with this code."""
    return DEFAULT_MODEL if language == "en" else MULTILINGUAL_MODEL
