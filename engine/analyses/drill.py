"""The old name, until ui/corpus/languages.py has moved on."""

from engine.analyses.common.focus import focus_on

whole = focus_on
