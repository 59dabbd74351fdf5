"""Models: keep them, compare them, take them away and bring them in."""

import streamlit as st

from core.models import library
from pages.parts.models import actions
from pages.parts.models.comparison import model_comparison
from pages.parts.models.disk_space import disk_space
from pages.parts.models.importing import model_import
from pages.parts.models.model_list import model_list, unusable_list
from pages.parts.shared import report_parts

st.html(report_parts.STYLE)
st.title("Models")
cards, unusable = library.cards(), library.unusable()
saved, comparing, importing, space = st.tabs(["Your models", "Compare", "Import", "Disk space"], on_change="rerun")
if saved.open:
    with saved:
        unusable_list(unusable)
if importing.open:
    with importing, st.container(width=760):
        model_import()
elif space.open:
    with space, st.container(width=900):
        disk_space()
elif not cards:
    with comparing if comparing.open else saved:
        st.markdown("Every model that you train is kept here. If you were sent one, choose **Import**.")
        if st.button("Train a model", type="primary", icon=":material/model_training:"):
            st.switch_page("pages/train.py")
elif comparing.open:
    with comparing:
        model_comparison(cards)
else:
    with saved:
        model_list(cards)
if saved.open:
    actions.open_dialog({card.id: card for card in cards} | {model.id: model for model in unusable})
