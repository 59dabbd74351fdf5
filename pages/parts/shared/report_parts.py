"""The parts that a page shares with the HTML report."""

from typing import Any

import pandas as pd
import streamlit as st

from core.reports import templating
from pages.parts.shared import pictures

STYLE = templating.TEMPLATES / "parts.css"


def show(name: str, *values: Any) -> None:
    st.html(templating.part(name, *values))


def photos(examples: pd.DataFrame, captions: pd.Series) -> None:
    show("photos", list(zip(pictures.thumbnails(examples), captions, strict=True)))
