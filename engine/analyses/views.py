"""The old name, until ui/corpus/languages.py has moved on."""

from engine.analyses.common.exhibit import Exhibit

View = Exhibit
