"""A model's particulars, in words."""

from datetime import datetime

from .. import words
from ..models.card import Card
from ..training.recipes import RECIPES
from .templating import day


def particulars(card: Card) -> list[str]:
    """Its recipe, dataset, classes, date and time taken."""
    classes, run = words.count(len(card.classes), "class", "classes"), card.training
    if not run:
        return ["From the classic script", classes, f"imported {_moment(card.imported or card.created)}"]
    recipe = RECIPES[run.settings.recipe].title if run.settings.recipe in RECIPES else run.settings.recipe
    took = f"took {words.duration(run.seconds)}" + (", stopped early" if run.stopped_early else "")
    dataset = [f"dataset “{run.dataset_name}”"] * bool(run.dataset_name)
    return [f"{recipe} recipe", *dataset, classes, _moment(card.created), took, *["imported"] * bool(card.imported)]


def _moment(iso: str) -> str:
    moment = datetime.fromisoformat(iso).astimezone()
    return f"{day(moment)}, {moment:%H:%M}"
