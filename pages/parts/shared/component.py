"""Small browser components, each a script beside the module that mounts it.

Streamlit also runs the clean-up that a script returns when newer data overtakes the call, with the component still on
the page. So a clean-up must do nothing while its `parentElement.isConnected`.
"""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


def mount(script: Path, **options: Any) -> Any:
    """They share the page's style sheet and Streamlit's theme variables."""
    # Registered at each use, because a registration lasts only as long as the server's runtime, which tests renew.
    return st.components.v2.component(script.stem, js=_text(script), isolate_styles=False)(**options)


def ignore() -> None:
    """A component reports only the values that it has a callback for."""


@cache
def _text(script: Path) -> str:
    return script.read_text(encoding="utf-8")
