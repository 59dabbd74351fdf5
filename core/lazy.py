"""Functions that are named by a string, so that their libraries are loaded only when they are needed."""

import pkgutil
from collections.abc import Callable
from typing import Any


def resolve(name: str) -> Callable[..., Any]:
    """From "module:function" below this package, whether that is `core` or `planespotter.core`."""
    function: Callable[..., Any] = pkgutil.resolve_name(f"{__package__}.{name}")
    return function
