"""Train: choose a recipe, press the button, watch the curves."""

from dataclasses import replace

import streamlit as st

from core import words
from core.background import jobs
from core.errors import UserError
from core.training.estimate import estimate
from core.training.recipes import RECIPES
from core.training.start import Order, is_about, start_training
from pages.parts.photos.class_drop import still_arriving
from pages.parts.shared import current_dataset, notices
from pages.parts.shared.notices import plain
from pages.parts.train.run_panel import run_panel
from pages.parts.train.settings_form import recipe_choice, settings_form

st.title("Train a model")
job = jobs.latest(jobs.Kind.TRAIN)
if not current_dataset.chosen() and not job:
    st.markdown("A model learns from photos, so choose some first.")
    with st.container(horizontal=True):
        if st.button("Choose photos", type="primary", icon=":material/photo_library:"):
            st.switch_page("pages/photos.py")
        current_dataset.practice_button()
    st.stop()

controls, charts = st.container(key="training").columns([1, 2.7], gap="medium")
with charts:
    root = current_dataset.root() if current_dataset.chosen() else None
    run_panel(job if job and (job.is_running() or not current_dataset.chosen() or is_about(job, root)) else None)

with controls:
    if not current_dataset.chosen():
        st.page_link("pages/photos.py", label="Choose photos", icon=":material/photo_library:")
        st.stop()
    dataset = current_dataset.opened()
    size = f"{words.count(len(dataset.examples), 'photo')}, {words.count(len(dataset.classes), 'class', 'classes')}"
    st.page_link("pages/photos.py", label=f"**{plain(dataset.name)}**: {size}", icon=":material/photo_library:")
    action = st.container()
    costs = {key: estimate(dataset, recipe.defaults) for key, recipe in RECIPES.items()}
    last = job.request(Order).settings if job and is_about(job, dataset.root) else None
    recipe = recipe_choice(costs, last)
    name, settings = settings_form(dataset, recipe, last)
    usual = recipe.defaults
    st.caption(recipe.method)

with action:
    if still_arriving(dataset, shown=True):
        st.stop()
    cost, label = costs[recipe.key] if settings == usual else estimate(dataset, settings), "Train"
    if cost.warning:
        st.warning(cost.warning, icon=":material/memory:")
        if cost.batch_that_fits:
            settings = replace(settings, batch_size=cost.batch_that_fits)
            label = f"Train in batches of {settings.batch_size}"
    elif settings != usual:
        st.caption(f"{cost}, with your settings.")
    busy = job is not None and job.is_running()
    if not busy:
        jobs.warm_up(jobs.Kind.TRAIN)
    try:
        dataset.check_trainable()
        disabled = busy or not cost.batch_that_fits
        if (
            st.button(label, type="primary", icon=":material/play_arrow:", width="stretch", disabled=disabled)
            and not busy
        ):
            start_training(dataset, settings, name)
            st.rerun()
    except UserError as problem:
        notices.error(problem)
