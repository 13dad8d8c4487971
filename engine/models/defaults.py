"""The models that are used when none is named. `cpmi --help` reads this, so it imports nothing."""

DEFAULT_MODEL = "distilbert"
MULTILINGUAL_MODEL = "mbert"
