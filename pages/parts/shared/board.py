"""The board that lessons draw on. The browser replays frames made here, and sends back what the user edits."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import streamlit as st

_SCRIPT, _STYLE = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".js", ".css"))
LARGEST = 999  # that an edited number can be


@dataclass(frozen=True)
class Frame:
    label: str = ""
    slots: dict[str, str] = field(default_factory=dict)  # HTML for the elements with each data-slot
    marks: dict[str, str] = field(default_factory=dict)  # CSS for the elements with each data-mark


def board(key: str, html: str, frames: Sequence[Frame] = (), start: int = 0, seconds: float = 8) -> None:
    """Pointing at an element with a data-frame shows that frame, and Play shows them all in `seconds`.

    The HTML is used as it is, so users' text must come escaped.
    """

    def keep() -> None:
        if edit := st.session_state[key].get("edit"):
            for name, values in edit["values"].items():
                put(name, np.nan_to_num(np.array(values, float)).clip(-LARGEST, LARGEST))

    seen = (st.session_state.get(key, {}).get("edit") or {}).get("stamp")
    data = {"html": html, "frames": [asdict(frame) for frame in frames], "start": start, "seconds": seconds}
    component = st.components.v2.component("lesson_board", js=_SCRIPT, css=_STYLE)
    component(key=key, data=data | {"seen": seen}, on_edit_change=keep)


def edited(name: str, default: np.ndarray) -> np.ndarray:
    """The numbers in the elements with this data-edit, in the shape of `default`."""
    return np.reshape(st.session_state.get(f"edited-{name}", default), default.shape)


def spot(name: str) -> tuple[float, float] | None:
    """Where the element with this data-spot was last clicked: down and across, each from 0 to 1."""
    place = st.session_state.get(f"edited-{name}")
    return None if place is None else (float(place[0]), float(place[1]))


def put(name: str, values: np.ndarray | None) -> None:
    st.session_state[f"edited-{name}"] = values
