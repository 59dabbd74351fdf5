"""Planespotter's pages and navigation: `streamlit run app.py`."""

import gc
import sys
from pathlib import Path

import streamlit as st

HERE = Path(__file__).parent
if str(HERE) not in sys.path:  # Streamlit does not see to this for a callable app
    sys.path.insert(0, str(HERE))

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


def main() -> None:
    st.set_page_config("Planespotter", HERE / "pages/widgets/icon.svg", layout="wide")
    st.logo(HERE / "pages/widgets/logo.svg", size="large")
    st.html(HERE / "pages/widgets/style.css")
    pages = [st.Page(HERE / f"pages/{name}.py", title=title, icon=f":material/{icon}:") for name, title, icon in PAGES]
    st.navigation(pages, position="top").run()


app = st.App(main, routes=[live_chart.PLOTLY_ROUTE], on_script_error=notices.show_failure)
