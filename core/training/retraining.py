"""Train again as a saved model was trained."""

from pathlib import Path

from ..background import jobs
from ..datasets.dataset import open_dataset
from ..errors import UserError
from ..models.card import Card
from ..progress import OnProgress
from .recipes import RECIPES
from .start import start_training


def can_train_again(card: Card) -> bool:
    return bool(card.training and card.training.dataset and card.training.settings.recipe in RECIPES)


def train_again(card: Card, on_progress: OnProgress) -> jobs.Job:
    """The same settings and split, on the dataset as it is now. The old model stays."""
    assert card.training
    if not (root := card.training.dataset_root or Path(card.training.dataset)).exists():
        raise UserError(f"Its photos are no longer at {root}. Connect their drive, or choose them on the Photos page.")
    return start_training(open_dataset(root, on_progress, card.training.plan), card.training.settings, card.name)
