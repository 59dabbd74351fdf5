"""Planespotter's pages and navigation: `streamlit run app.py`."""

import gc
import sys
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

HERE = Path(__file__).parent
if str(HERE) not in sys.path:  # Streamlit does not see to this for a callable app
    sys.path.insert(0, str(HERE))

from core.guests import room  # noqa: E402
from core.guests.gate import Gate  # noqa: E402
from core.same_origin import SameOrigin  # noqa: E402
from pages.guests import visitor  # noqa: E402
from pages.widgets import live_chart, notices  # noqa: E402

gc.set_threshold(50_000)  # at the usual 700, collecting takes a quarter of the time of opening a large dataset

PAGES = (
    ("identify", "Identify", "travel_explore"),
    ("photos", "Photos", "photo_library"),
    ("train", "Train", "model_training"),
    ("results", "Results", "insights"),
    ("models", "Models", "inventory_2"),
    ("learn", "Learn", "school"),
)
GUEST_PAGES = (("guests/identify", "Identify", "travel_explore"), ("learn", "Learn", "school"))
INVITE = ("guests/invite", "Invite", "qr_code")


def main() -> None:
    _show(PAGES)


def for_guests() -> None:
    _show((INVITE, *GUEST_PAGES) if visitor.here()[1].is_presenter else GUEST_PAGES)


def _show(listed: tuple[tuple[str, str, str], ...]) -> None:
    st.set_page_config("Planespotter", HERE / "pages/widgets/icon.svg", layout="wide")
    st.logo(HERE / "pages/widgets/logo.svg", size="large")
    st.html(HERE / "pages/widgets/style.css")
    pages = [st.Page(HERE / f"pages/{name}.py", title=title, icon=f":material/{icon}:") for name, title, icon in listed]
    st.navigation(pages, position="top").run()


app = st.App(
    for_guests if visitor.is_guest() else main,
    routes=[live_chart.PLOTLY_ROUTE],
    middleware=[Middleware(SameOrigin), *([Middleware(Gate, open_room)] if (open_room := room.current()) else [])],
    on_script_error=visitor.show_failure if visitor.is_guest() else notices.show_failure,
)
