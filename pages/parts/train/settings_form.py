"""The recipe and its settings. They last through a visit, and each starts from the last run on this dataset."""

from typing import Any

import streamlit as st

from core import words
from core.datasets.dataset import Dataset
from core.models.settings import MAX_BATCH, MAX_EPOCHS, MAX_SEED, Settings
from core.training.estimate import Estimate
from core.training.recipes import RECIPES, Recipe

FIELDS = ("epochs", "batch_size", "learning_rate", "seed", "minutes")


def recipe_choice(costs: dict[str, Estimate], last: Settings | None) -> Recipe:
    if last and last.recipe in RECIPES:
        st.session_state.setdefault("recipe", last.recipe)
    return RECIPES[
        st.radio(
            "Recipe",
            RECIPES,
            format_func=lambda key: f"**{RECIPES[key].title}**",
            captions=[f"{recipe.summary} {costs[key]}." for key, recipe in RECIPES.items()],
            key="recipe",
            persist_state="session",
        )
    ]


def settings_form(dataset: Dataset, recipe: Recipe, last: Settings | None) -> tuple[str, Settings]:
    """Returns the model's name, if one was given, and the settings."""
    place = f"{hash(dataset.root)}-{recipe.key}"

    def values(settings: Settings) -> dict[str, object]:
        return {f"{field}-{place}": getattr(settings, field) for field in FIELDS}

    def kept(field: str) -> dict[str, Any]:
        return {"key": f"{field}-{place}", "persist_state": "session"}

    for key, value in values(last if last and last.recipe == recipe.key else recipe.defaults).items():
        st.session_state.setdefault(key, value)
    with st.expander("Settings", icon=":material/tune:"):
        name = st.text_input(
            "Name of the model",
            placeholder=dataset.name,
            max_chars=words.MAX_NAME,
            key=f"name-{hash(dataset.root)}",
            persist_state="session",
        )
        settings = recipe.settings(
            epochs=st.number_input(
                "Epochs", 1, MAX_EPOCHS, help="Passes over all the training photos.", **kept("epochs")
            ),
            batch_size=st.number_input("Batch size", 1, MAX_BATCH, help="Photos in each step.", **kept("batch_size")),
            learning_rate=st.number_input(
                "Learning rate",
                1e-6,
                1.0,
                step=0.0005,
                format="%g",
                help="How large each step is.",
                **kept("learning_rate"),
            ),
            seed=st.number_input("Seed", 0, MAX_SEED, help="The same seed shuffles in the same way.", **kept("seed")),
            minutes=st.number_input(
                "Time limit in minutes", 0.5, 10_000.0, None, 1.0, "%g", placeholder="None", **kept("minutes")
            ),
        )
        if settings != recipe.defaults:
            st.button("Back to the usual settings", on_click=st.session_state.update, args=(values(recipe.defaults),))
    return name, settings
