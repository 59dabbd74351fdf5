"""The time left in a recipe whose cost lies in its training steps."""

import math
import time

from . import estimate
from .recipes import Recipe
from .session import Session

TRUSTED_AFTER = 2.0  # seconds of steps, after which the measured pace replaces the expected one
REMEMBERED_AFTER = 10  # steps
SHORT_EPOCH = 1.4  # seconds; in a shorter one, the pause between epochs is what gets measured


class Clock:
    """`afterwards` is how many seconds the run needs once it has learned, besides the recipe's fixed cost."""

    def __init__(self, session: Session, recipe: Recipe, photos: int, afterwards: float = 0) -> None:
        self.session, self.recipe, self.afterwards = session, recipe, afterwards
        self.steps = math.ceil(photos / session.settings.batch_size)
        self.reference = recipe.seconds_per_step_photo * photos  # for an epoch
        self.pace = estimate.pace(recipe.key)
        self._taken, self._second_step = 0, 0.0

    @property
    def seconds_learning(self) -> float:
        """Without the first step, which also builds the graph."""
        return time.monotonic() - self._second_step if self._taken > 1 else 0.0

    def seconds_left(self, epochs_done: float) -> float:
        learning = (self.session.settings.epochs - epochs_done) * self.reference * self.pace
        return learning + self.afterwards + self.recipe.seconds_fixed / 2

    def tick(self, epoch: int, step: int) -> None:
        """Called before each step."""
        if self._taken == 1:
            self._second_step = time.monotonic()
        elif self._taken > 2 and self.seconds_learning > TRUSTED_AFTER:
            self.pace = self.seconds_learning / (self._taken - 1) * self.steps / self.reference
            if step == 0 and self._taken > REMEMBERED_AFTER and self.reference >= SHORT_EPOCH:
                estimate.record_pace(self.recipe.key, self.pace)
        self._taken += 1
        message = f"Epoch {epoch + 1} of up to {self.session.settings.epochs}"
        if self.reference / self.steps > 1:  # slow enough to count
            message += f", batch {step + 1} of {self.steps}"
        self.session.progress(message, self.seconds_left(epoch + step / self.steps))
