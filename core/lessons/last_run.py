"""The user's own training, as the lessons need it."""

from ..datasets.dataset import Dataset
from ..datasets.layouts import TRAIN
from ..models import library
from ..models.card import Card, Epoch, best_epoch
from ..models.settings import Settings
from ..training.recipes import SMALL_CNN

SHOWINGS = 20_000  # of a photo to the network: fewer than this and it has hardly begun
MOST_EPOCHS = 80
BY_HEART = 0.25  # how far training accuracy must be ahead of validation accuracy


def one_click_settings(dataset: Dataset) -> Settings:
    """The small CNN's own, with more epochs for a dataset whose epochs are short."""
    epochs = min(SHOWINGS // max(len(dataset.part(TRAIN)), 1), MOST_EPOCHS)
    return SMALL_CNN.settings(epochs=max(epochs, SMALL_CNN.defaults.epochs))


def last_trained() -> Card | None:
    return next((card for card in library.cards() if card.training and card.training.history), None)


def by_heart(history: list[Epoch]) -> str:
    """Why a network that started from nothing did badly, if it was for want of photos; or else ""."""
    last = history[-1] if history else None
    if last is None or last.validation_accuracy is None or last.accuracy - last.validation_accuracy < BY_HEART:
        return ""
    return (
        f"It learned its photos by heart: right on {last.accuracy:.0%} of them, but on {last.validation_accuracy:.0%} "
        "of new ones. Starting from nothing takes about a thousand photos a class. Try it on CIFAR-10, or use Standard."
    )


def reading_of(history: list[Epoch]) -> str:
    """What a run's curves say about overfitting."""
    best, last = best_epoch(history) or history[-1], history[-1]
    if best.validation_loss is None or last.validation_loss is None:
        return "It had no validation photos, so nothing could warn it of overfitting."
    if best is last:
        return f"Its validation loss was lowest at the very end, in epoch {last.number}, so there was no need to stop."
    return (
        f"Its validation loss was {best.validation_loss:.3f} in epoch {best.number} and no better by epoch "
        f"{last.number} ({last.validation_loss:.3f}), so epoch {best.number} is the one that was kept."
    )
