"""Download buttons. Each file is made only when its button is pressed."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def download(label: str, make: Callable[[], str | bytes], name: str, mime: str, **style: Any) -> None:
    style.setdefault("icon", ":material/download:")
    st.download_button(label, make, name, mime, on_click="ignore", **style)
