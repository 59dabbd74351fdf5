"""How slow work tells a page or a terminal where it is."""

from collections.abc import Callable

OnProgress = Callable[[str, float, float], None]
"""Called with what is going on, how much of it is done, and how much there is (0 when that is unknown)."""


def quietly(message: str, done: float, total: float) -> None:
    """The progress report of a caller that shows none."""
