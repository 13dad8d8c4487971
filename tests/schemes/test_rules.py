"""What every rule owes. A new line in the table joins these tests."""

import pkgutil
import re
from importlib import import_module

import pytest
from typer.testing import CliRunner

from engine.cli.main import app
from engine.schemes import rules
from engine.schemes.rules import PAPER_RULES, RULES
from engine.tasks.parser_study.changes import rule_changes
from engine.treebank.load import load_treebank
from engine.treebank.reader import read_text
from tests.schemes.trees import is_tree

FILES = [import_module(f"{rules.__name__}.{found.name}") for found in pkgutil.iter_modules(rules.__path__)]


def test_each_file_is_one_line_of_the_table():
    assert sorted(file.RULE.name for file in FILES) == sorted(RULES)


def test_the_papers_rules_stay_its_seven():
    assert PAPER_RULES == ("case", "mark", "det", "mwe", "name", "cop", "cc")


@pytest.mark.parametrize("name", RULES)
def test_a_rule_explains_itself_and_reaches_the_commands(name):
    rule = RULES[name]
    [file] = [file for file in FILES if file.RULE is rule]
    assert rule.explanation.endswith(".") and rule.citation and ">>> RULE.apply" in file.__doc__
    assert rule_changes(load_treebank("demo"), [name]).explanation[0] == rule.explanation
    for command in ("transform", "schemes", "eval"):
        assert name in re.findall(r"[\w-]+", CliRunner().invoke(app, [command, "--help"]).stdout)
    written = CliRunner().invoke(app, ["transform", "demo", "--rule", name]).stdout
    assert all(is_tree(sentence.heads) for sentence in read_text(written, name).sentences)
