"""The shape that every lesson has: a board, controls and a few sentences beside it, and the formula folded away."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def layout() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The board's place and the side. On a phone the board comes first."""
    stage, side = st.columns([2.75, 1], gap="medium")
    return stage.container(border=True), side


def explain(side: DeltaGenerator, sentences: str, formula: str, notes: str) -> None:
    side.markdown(sentences)
    with st.expander("The formula", icon=":material/function:"):
        with st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center", gap="medium"):
            for part in formula.split(r"\qquad"):  # side by side where there is room
                st.latex(part, width="content")
        st.markdown(notes)


def set_values(values: dict[str, object]) -> None:
    """For a preset's button."""
    st.session_state.update(values)
