"""Train: choose a recipe, press the button, watch the curves."""

from dataclasses import replace

import streamlit as st

from core import words
from core.background import jobs
from core.errors import UserError
from core.models.settings import MAX_BATCH, MAX_EPOCHS, MAX_SEED
from core.training.estimate import estimate
from core.training.recipes import RECIPES
from core.training.start import start_training
from pages.parts.shared import current_dataset, notices
from pages.parts.shared.notices import plain
from pages.parts.train.run_panel import run_panel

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
    run_panel(job)

with controls:
    if not current_dataset.chosen():
        st.page_link("pages/photos.py", label="Choose photos", icon=":material/photo_library:")
        st.stop()
    dataset = current_dataset.opened()
    size = f"{words.count(len(dataset.examples), 'photo')}, {words.count(len(dataset.classes), 'class', 'classes')}"
    st.page_link("pages/photos.py", label=f"**{plain(dataset.name)}**: {size}", icon=":material/photo_library:")
    action = st.container()
    costs = {key: estimate(dataset, recipe.defaults) for key, recipe in RECIPES.items()}
    recipe = RECIPES[
        st.radio(
            "Recipe",
            RECIPES,
            format_func=lambda key: f"**{RECIPES[key].title}**",
            captions=[f"{recipe.summary} {costs[key]}." for key, recipe in RECIPES.items()],
            key="recipe",
            persist_state="session",
        )
    ]
    usual = recipe.defaults
    with st.expander("Settings", icon=":material/tune:"):
        name = st.text_input("Name of the model", placeholder=dataset.name, max_chars=words.MAX_NAME)
        settings = recipe.settings(
            epochs=st.number_input("Epochs", 1, MAX_EPOCHS, usual.epochs, help="Passes over all the training photos."),
            batch_size=st.number_input("Batch size", 1, MAX_BATCH, usual.batch_size, help="Photos in each step."),
            learning_rate=st.number_input(
                "Learning rate", 1e-6, 1.0, usual.learning_rate, 0.0005, "%g", help="How large each step is."
            ),
            seed=st.number_input("Seed", 0, MAX_SEED, usual.seed, help="The same seed shuffles in the same way."),
            minutes=st.number_input(
                "Time limit in minutes", 0.5, 10_000.0, usual.minutes, 1.0, "%g", placeholder="None"
            ),
        )
    st.caption(recipe.method)

with action:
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
