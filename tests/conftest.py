import os
import sys
from dataclasses import dataclass
from functools import cache

import pytest
from hypothesis import settings

from tests.support import SHARED, unavailable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "shared" in item.fixturenames or item.path.parent.name == "browser":
            item.add_marker("full")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        unavailable("needs the treebanks and reference numbers in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    """No test reads or writes the user's cache, uploads or treebanks."""
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CPMI_LIBRARY", raising=False)  # which puts the library inside that cache
    monkeypatch.delenv("CPMI_TREEBANKS", raising=False)
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """kind → the folder of a tiny random model, as a string."""

    @cache
    def saved(kind):
        from tests.tiny_models import save_tiny_model

        return str(save_tiny_model(kind, tmp_path_factory.mktemp(kind)))

    return lambda kind="bert": saved(kind)


@dataclass
class Run:
    code: int
    out: str
    err: str

    def refusal(self):
        """The message of a run that ended as bad input must: exit 2, one line, no result."""
        assert (self.code, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def cpmi(capsys, monkeypatch):
    """Run the command line in this process."""
    from engine.cli.main import main
    from engine.tasks import running

    def run(*arguments):
        running._analyst.cache_clear()  # a new process remembers nothing
        monkeypatch.setattr(sys, "argv", ["cpmi", *map(os.fspath, arguments)])
        capsys.readouterr()
        try:
            main()
            code = 0
        except SystemExit as stop:
            code = stop.code or 0
        return Run(code, *capsys.readouterr())

    return run
