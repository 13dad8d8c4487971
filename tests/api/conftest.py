import pytest


@pytest.fixture
def cpmi_command(cpmi):
    """The command line, for tests in which `cpmi` is the module."""
    return cpmi
