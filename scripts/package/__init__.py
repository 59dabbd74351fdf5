"""Planespotter: train an image classifier on a folder of photos, and use it.

    >>> import planespotter
    >>> model = planespotter.train("jets")
    >>> model.identify("photos/")

The wheel puts app.py, pages/, core/ and the theme into this folder.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .core.api import Model, Report, UserError, load, train

__all__ = ["Model", "Report", "UserError", "load", "train"]


def __getattr__(name: str) -> object:
    """On first use, because the `planespotter` command comes through here too, and knows the same code as `core`."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".core.api", __name__), name)


def __dir__() -> list[str]:
    return __all__
