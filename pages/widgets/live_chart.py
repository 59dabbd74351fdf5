"""A Plotly line chart that grows in place."""

from importlib import resources
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.responses import FileResponse
from starlette.routing import Route

_LIBRARY = str(resources.files("plotly") / "package_data" / "plotly.min.js")
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

PLOTLY_ROUTE = Route(
    "/plotly.min.js", lambda request: FileResponse(_LIBRARY, headers={"Cache-Control": "max-age=86400"})
)


def live_chart(figure: dict[str, Any], key: str) -> None:
    """`figure` is Plotly's JSON form, with plain lists in ascending x."""
    # Registered at each use because a registration lasts only as long as the server's runtime, which tests renew.
    component = st.components.v2.component("live_chart", js=_SCRIPT, isolate_styles=False)
    component(key=key, data={"figure": figure, "library": PLOTLY_ROUTE.path}, height=figure["layout"]["height"])
