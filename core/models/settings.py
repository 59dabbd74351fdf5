"""What the user may choose about a run."""

from dataclasses import dataclass

from ..errors import UserError

MAX_EPOCHS, MAX_BATCH, MAX_SEED = 1000, 1024, 2**32 - 1


@dataclass(frozen=True)
class Settings:
    recipe: str
    epochs: int  # in a recipe that reads in rounds, of the last round
    batch_size: int
    learning_rate: float
    seed: int = 0
    minutes: float | None = None

    def __post_init__(self) -> None:
        for what, value, low, high in (
            ("number of epochs", self.epochs, 1, MAX_EPOCHS),
            ("batch size", self.batch_size, 1, MAX_BATCH),
            ("learning rate", self.learning_rate, 1e-7, 1),
            ("seed", self.seed, 0, MAX_SEED),
            ("time limit in minutes", 1 if self.minutes is None else self.minutes, 0.01, 100_000),
        ):
            if not low <= value <= high:
                raise UserError(f"The {what} must be from {low:,} to {high:,}, not {value}.")
