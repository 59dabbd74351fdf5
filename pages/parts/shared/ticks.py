"""A gallery in which photos can be ticked."""

from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.shared import pictures
from pages.parts.shared.component import ignore, mount


def ticks(
    photos: pd.DataFrame, captions: pd.Series, key: str, version: object, per_page: int = 20, width: int = 135
) -> tuple[pd.DataFrame, DeltaGenerator, str]:
    """Returns the ticked rows, a bar for buttons, and a key for those. Ticks last until `version` changes."""
    bar, place = st.container(horizontal=True, vertical_alignment="center"), st.container()
    positions = pictures.one_page(pd.DataFrame(index=range(len(photos))), key, per_page).index
    shown = photos.iloc[positions]
    tiles = list(zip(pictures.thumbnails(shown), captions[shown.index], shown["file"], strict=True))
    key = f"{key}-{hash((version, *photos['id'].tolist(), *photos['file'].tolist()))}"
    data = {"tiles": tiles, "first": int(min(positions, default=0)), "width": width}
    with place:
        before = (st.session_state.get(key) or {}).get("ticked") or []
        state = mount(
            Path(__file__).with_suffix(".js"), key=key, data=data | {"ticked": before}, on_ticked_change=ignore
        )
    with bar:
        ticked = (
            photos if st.checkbox(f"All {len(photos):,}", key=f"all-{key}") else photos.iloc[sorted(state.ticked or [])]
        )
        if ticked.empty:
            hint = "Click photos to fix them"
            st.button(hint, icon=":material/touch_app:", type="tertiary", disabled=True, key=f"hint-{key}")
    return ticked, bar, key
