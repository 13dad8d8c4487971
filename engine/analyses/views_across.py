"""The old name, until ui/corpus/page.py has moved on."""

from engine.analyses.outputs import report

__all__ = ["report"]
