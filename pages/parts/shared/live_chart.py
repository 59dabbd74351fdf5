"""A Plotly line chart that grows in place."""

from importlib import resources
from pathlib import Path
from typing import Any

from starlette.responses import FileResponse
from starlette.routing import Route

from pages.parts.shared.component import mount

_LIBRARY = str(resources.files("plotly") / "package_data" / "plotly.min.js")

PLOTLY_ROUTE = Route(
    "/plotly.min.js", lambda request: FileResponse(_LIBRARY, headers={"Cache-Control": "max-age=86400"})
)


def live_chart(figure: dict[str, Any], key: str) -> None:
    """`figure` is Plotly's JSON form, with plain lists in ascending x."""
    mount(
        Path(__file__).with_name("live_chart.js"),
        key=key,
        data={"figure": figure, "library": PLOTLY_ROUTE.path},
        height=figure["layout"]["height"],
    )
