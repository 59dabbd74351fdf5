"""Planespotter's pages and navigation: `streamlit run app.py`."""

import gc
import sys
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

HERE = Path(__file__).parent
if str(HERE) not in sys.path:  # Streamlit does not see to this for a callable app
    sys.path.insert(0, str(HERE))

from core.guests import room
from core.guests.gate import Gate
from pages.parts.guests.door_notice import DoorNotice
from pages.parts.photos import class_drop
from pages.parts.shared import (
    live_chart,
    notices,
    visitor,
)
from pages.parts.shared.same_origin import SameOrigin

gc.set_threshold(50_000)  # at the usual 700, collecting takes a quarter of the time of opening a large dataset

PAGES = (
    ("identify", "Identify", "travel_explore"),
    ("photos", "Photos", "photo_library"),
    ("train", "Train", "model_training"),
    ("results", "Results", "insights"),
    ("models", "Models", "inventory_2"),
    ("learn", "Learn", "school"),
)
GUEST_PAGES = (("guest", "Identify", "travel_explore"), ("learn", "Learn", "school"))
INVITE = ("invite", "Invite", "qr_code")


def main() -> None:
    _show(PAGES)


def for_guests() -> None:
    _show((INVITE, *GUEST_PAGES) if visitor.here()[1].is_presenter else GUEST_PAGES)


def _show(listed: tuple[tuple[str, str, str], ...]) -> None:
    st.set_page_config("Planespotter", HERE / "pages/parts/shared/icon.svg", layout="wide")
    st.logo(HERE / "pages/parts/shared/logo.svg", size="large")
    st.html(HERE / "pages/parts/shared/style.css")
    pages = [
        st.Page(HERE / f"pages/{name}.py", title=title, url_path=title.lower(), icon=f":material/{icon}:")
        for name, title, icon in listed
    ]
    st.navigation(pages, position="top").run()


guarding = [Middleware(Gate, open_room), Middleware(DoorNotice)] if (open_room := room.current()) else []
app = st.App(
    for_guests if visitor.is_guest() else main,
    routes=[live_chart.PLOTLY_ROUTE, *([] if visitor.is_guest() else [class_drop.ROUTE])],
    middleware=[Middleware(SameOrigin), *guarding],
    on_script_error=visitor.show_failure if visitor.is_guest() else notices.show_failure,
)
