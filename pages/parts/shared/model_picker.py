"""Which model answers."""

import streamlit as st

from core import catalogue, words
from core.models import library, ready_made
from core.models.choice import Choice
from core.models.model import Model
from pages.parts.shared.notices import plain


def model_picker() -> Model:
    """Starts on the model that was trained last, or on the ready-made one if there is none."""
    names = _names()
    if st.session_state.get("model") not in names:
        st.session_state["model"] = next(iter(names))
    return _described(
        st.selectbox("Model", names, format_func=names.__getitem__, key="model", persist_state="session"), ""
    )


def picked_model(scope: str) -> Model | None:
    """A picker that never chooses for the user. Its widgets' keys start with `scope`."""
    names, key = _names(), f"{scope}model"
    if st.session_state.get(key) not in names:
        st.session_state[key] = None
    chosen = st.selectbox(
        "Model", names, format_func=names.__getitem__, key=key, placeholder="Choose a model", persist_state="session"
    )
    return _described(chosen, scope) if chosen else None


def unusable_note() -> None:
    """For under a list of models that lacks some."""
    if names := [model.name for model in library.unusable()]:
        st.caption(f":material/warning: {plain(words.listed(names, 3))} cannot be opened. The Models page says why.")


def _names() -> dict[str, str]:
    return {card.id: card.name for card in library.cards()} | {ready_made.ID: ready_made.NAME}


def _described(chosen: str, scope: str) -> Model:
    unusable_note()
    if chosen != ready_made.ID:
        model = library.load(chosen)
        score = model.card.training.score_sentence if model.card.training else ""
        st.caption(f"{words.count(len(model.card.classes), 'class', 'classes')}. {score}")
        return model

    types = {aircraft.code: aircraft for aircraft in catalogue.aircraft_types()}
    summary = st.empty()
    with st.popover("Narrow it down", icon=":material/filter_list:", type="tertiary"):
        st.caption("If you know what was flying, fewer choices mean fewer mistakes.")
        every_group = dict.fromkeys(aircraft.group for aircraft in types.values())
        groups = st.multiselect("Groups", every_group, key=f"{scope}groups", persist_state="session")
        codes = st.multiselect(
            "Single types",
            types,
            format_func=lambda code: f"{code}: {types[code].full_name}",
            key=f"{scope}types",
            persist_state="session",
        )
    only = {*codes, *(code for code, aircraft in types.items() if aircraft.group in groups)}
    model = ready_made.ready_made(only if len(only) > 1 else ())
    hint = " Choose a second type to narrow it." if len(only) == 1 else ""
    summary.caption(f"Chooses among {len(model.card.classes)} aircraft types, with no training needed.{hint}")
    return model


def find_switch(model: Model, scope: str = "") -> bool:
    switch = f"{scope}find-{model.card.id}"
    st.session_state.setdefault(switch, model.card.knows_aircraft)
    meaning = "Draws a box around each aircraft and names it. Off, photos are taken whole, which is quicker."
    return st.toggle("Find each aircraft", key=switch, persist_state="session", help=meaning)


def start_on(choice: Choice, scope: str = "") -> None:
    """Set the picker and the switch, before they are drawn, to a choice that was made in another tab."""
    values = {"model": choice.model, "types": choice.only, f"find-{choice.model}": choice.find}
    st.session_state.update({scope + key: value for key, value in values.items()})
