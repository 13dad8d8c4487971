"""One rule a file, each with a `RULE`. `cpmi --help` reads this table, so rules import nothing heavy."""

from importlib import import_module

from engine.schemes.rule import Rule

_FILES = (
    "adpositions",
    "subordinators",
    "determiners",
    "fixed_expressions",
    "names",
    "copula",
    "coordination",
    "auxiliaries",
)
_RECORDS: list[Rule] = [import_module(f"{__name__}.{file}").RULE for file in _FILES]
RULES = {rule.name: rule for rule in _RECORDS}
PAPER_RULES = tuple(rule.name for rule in _RECORDS if rule.in_paper)
