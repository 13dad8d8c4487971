"""How long work reports on itself, to a terminal or a page alike."""

from collections.abc import Callable

# (what is being done, amount done, amount in all). It may raise, to cancel the work.
Progress = Callable[[str, float, float], None]


def silent(task: str, done: float, total: float) -> None:
    """The `Progress` for callers who do not watch."""
