"""Every worked example in a docstring runs."""

import doctest
from importlib import import_module

import pytest

from engine.paths import APP_ROOT

MODULES = [
    ".".join(path.relative_to(APP_ROOT).with_suffix("").parts).removesuffix(".__init__")
    for folder in ("engine", "ui")
    for path in sorted((APP_ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_worked_examples(name):
    result = doctest.testmod(import_module(name))
    assert result.attempted and not result.failed
