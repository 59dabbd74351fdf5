"""The photos that were given to Identify. They stay while the user visits other pages, and the lessons use them too."""

from dataclasses import dataclass, field

import streamlit as st

from core.media.listing import Entry
from core.media.selection import without_clutter


@dataclass
class Given:
    """Either uploads or a folder: giving one puts the other away."""

    uploads: dict[str, Entry] = field(default_factory=dict)  # by upload id, so that two with one name are both kept
    path: str = ""
    on_disk: list[Entry] = field(default_factory=list)
    in_uploader: set[str] = field(default_factory=set)
    clearings: int = 0  # a new key is the only way to empty an uploader

    @property
    def entries(self) -> list[Entry]:
        return self.on_disk if self.path else without_clutter(list(self.uploads.values()))


def given() -> Given:
    held: Given = st.session_state.setdefault("given", Given())
    return held
