"""Getting a network ready for the lesson that looks inside it."""

import streamlit as st

from core import words
from core.background import tasks
from core.lessons import inside
from core.networks.published import Network
from core.networks.weights import weights_file
from pages.parts.shared import work

TOPIC = "stages"


def opened(model_id: str | None) -> bool:
    """Whether the network is ready to be looked into. Until it is, draws the way there."""
    network = inside.network_of(model_id)
    if inside.is_open(network):
        tasks.of_app.forget(TOPIC, model_id)
        return True
    if not tasks.of_app.find(TOPIC, model_id) and isinstance(network, Network) and not weights_file(network).exists():
        st.markdown(f"This lesson needs {network.title}, a download of {words.size(network.size)}, once only.")
        if not st.button("Download it", type="primary", icon=":material/download:"):
            return False
    task = tasks.of_app.ensure(TOPIC, lambda show: inside.open_up(model_id, show), model_id, keep=4)
    if work.succeeded(task):
        tasks.of_app.forget(TOPIC, model_id)
    return inside.is_open(network)
