"""Learning."""

import numpy as np
import streamlit as st

from core.lessons import descent, last_run
from core.lessons.descent import REACH
from core.media import painting
from pages.parts.learn.lesson import explain, layout
from pages.parts.learn.plot import Plot, legend, moving
from pages.parts.learn.small_cnn import train_small_cnn
from pages.parts.shared import figures, visitor
from pages.parts.shared.board import Frame, board, spot
from pages.parts.shared.curves import curves
from pages.parts.shared.figures import number, panel, row
from pages.parts.shared.notices import plain

VIEWS = ("Downhill", "Overfitting")
STEPS, EPOCHS, EVERY = 80, 400, 5
SURFACE = Plot((-REACH, REACH), (-REACH, REACH), height=310, width=340)
LINE = Plot((-1, 2), (-4, 4), height=310, width=340)
WAVE = Plot((0, 1), (-2, 2), height=290, width=340)
LOSSES = Plot((0, EPOCHS), (0, 0.8), height=290, width=340)
FOOTPRINT = '<marker id="step" overflow="visible"><circle class="down" r="1.8" style="stroke:none"/></marker>'
FORMULA = (
    r"m \leftarrow 0.9\,m + 0.1\,g \qquad u \leftarrow \max(0.999\,u,\ |g|) \qquad "
    r"w \leftarrow w - \frac{\text{rate}}{1 - 0.9^{\,t}} \cdot \frac{m}{u + \epsilon}"
)
NOTES = (
    "This is Adamax at step t. The **gradient** g is the slope of the loss for one weight w; m is its recent average, "
    "which carries the steps on like a rolling ball, and u is its recent largest size. The loss here is the mean "
    "squared miss, plus L2 times the sum of the squared weights. The classic and Small CNN recipes use Adamax; the "
    "others use plain steps with momentum."
)


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    if side.segmented_control("Show", VIEWS, default=VIEWS[0], required=True) == VIEWS[0]:
        rate = side.select_slider("Learning rate", (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0), 0.3)
        l2 = side.select_slider("L2: a pull towards zero", (0.0, 0.1, 0.3, 1.0, 3.0), 0.0)
        with stage:
            _downhill(rate, l2)
        sentences = (
            "Learning is walking downhill. Each point of the map is a choice of two weights, and darker means a lower "
            "**loss**. **Adamax** feels the slope and takes a step whose size is set by the **learning rate**: too "
            "small and it crawls, too large and it overshoots."
        )
    else:
        l2 = side.select_slider("L2: a pull towards zero", (0.0, 0.001, 0.003, 0.01, 0.03, 0.1), 0.0)
        patience = side.slider("Patience, in epochs", 5, 100, 40, 5)
        with stage:
            _overfitting(l2, patience)
        sentences = (
            "Given long enough, a model learns its examples by heart, noise and all. That is **overfitting**: the "
            "training loss still falls, while the loss on **validation** points, which it never learns from, rises. "
            "**Early stopping** keeps the best epoch, and **L2** keeps the curve calm."
        )
    explain(side, sentences, FORMULA, NOTES)
    if not visitor.is_guest():
        _own_run()
        train_small_cnn()


def _downhill(rate: float, l2: float) -> None:
    fit, (down, across) = descent.straight_line(), spot("start") or (0.06, 0.88)
    path = fit.learn(REACH * np.array([2 * across - 1, 1 - 2 * down]), rate, l2, STEPS)
    ends = np.array(LINE.x)
    frames = [
        Frame(
            f"Step {step}",
            {
                "path": SURFACE.line(path[: step + 1, 0], path[: step + 1, 1], "down stepped")
                + SURFACE.dots(weights[:1], weights[1:], "focus", 8),
                "line": "".join(
                    LINE.line((x, x), (y, guess), "focus thin")
                    for x, y, guess in zip(fit.x, fit.y, fit.curve(weights, fit.x), strict=True)
                )
                + LINE.line(ends, fit.curve(weights, ends), "down"),
                "sum": f"Slope {number(weights[0])}, height {number(weights[1])}: "
                f"loss <b>{fit.loss(weights, l2):.3f}</b>",
            },
        )
        for step, weights in enumerate(path)
    ]
    ground = SURFACE.backdrop(painting.png_url(painting.contours(fit.surface(l2, 420))), "start")
    ticks = range(-3, 4)
    html = row(
        panel(
            "The loss: click to start elsewhere",
            SURFACE.svg(FOOTPRINT + ground + moving("path"), ("Weight 1: slope", "Weight 2: height"), ticks, ticks),
            narrow=100,
        ),
        panel(
            "The line that those weights draw",
            LINE.svg(moving("line") + LINE.dots(fit.x, fit.y, "up"), ("In", "Out"), range(-1, 3), range(-4, 5, 2)),
            narrow=100,
        ),
    )
    board("downhill", html + figures.slot("sum", "sum"), frames, start=STEPS)


def _overfitting(l2: float, patience: int) -> None:
    fit, held = descent.wavy_line(12, seed=7), descent.wavy_line(40, seed=100)
    path = fit.learn(np.zeros(descent.BUMPS), 0.01, l2, EPOCHS)
    training, validation = fit.loss(path), held.loss(path)
    best, stop = descent.early_stop(validation, patience)
    xs, epochs = np.linspace(0, 1, 100), np.arange(EPOCHS + 1)
    frames = [
        Frame(
            f"Epoch {epoch}",
            {
                "curve": WAVE.line(xs, fit.curve(path[epoch], xs), "focus"),
                "epoch": LOSSES.upright(epoch, "focus thin"),
                "sum": f"Training loss <b>{training[epoch]:.3f}</b>, validation loss <b>{validation[epoch]:.3f}</b>. "
                + (f"Early stopping ends at epoch {stop} and keeps {best}." if stop < EPOCHS else "No need to stop."),
            },
        )
        for epoch in range(0, EPOCHS + 1, EVERY)
    ]
    points = WAVE.dots(held.x, held.y, "down hollow", 3.5) + WAVE.dots(fit.x, fit.y, "up")
    kept = WAVE.line(xs, fit.curve(path[best], xs), "good dashed")
    losses = (
        LOSSES.line(epochs, training, "up dashed")
        + LOSSES.line(epochs, validation, "down")
        + LOSSES.dots([best], [validation[best]], "good", 7)
        + LOSSES.tag(min(best, 0.93 * EPOCHS), validation[best] + 0.05, "best", "good")
        + (
            LOSSES.upright(stop, "faint dashed") + LOSSES.tag(stop - 5, 0.74, "stop", "faint", "end")
            if stop < EPOCHS
            else ""
        )
    )
    wave = WAVE.svg(kept + moving("curve") + points, ("In", "Out"), (0, 0.5, 1), range(-2, 3))
    chart = LOSSES.svg(
        losses + moving("epoch") + LOSSES.zones(len(frames)), ("Epoch", "Loss"), epochs[::100], np.arange(5) / 5
    )
    html = row(
        panel("Training ● and validation ○", wave + legend(("now", "focus"), ("best", "good dashed")), narrow=100),
        panel("Point at an epoch", chart + legend(("training", "up dashed"), ("validation", "down")), narrow=100),
    )
    board("overfitting", html + figures.slot("sum", "sum"), frames, start=len(frames) - 1)


def _own_run() -> None:
    st.subheader("Your last run")
    card = last_run.last_trained()
    if card is None or card.training is None:
        st.markdown("Once you have trained a model, its curves appear here.")
        return
    history = card.training.history
    st.markdown(
        f"**{plain(card.name)}** began at a learning rate of {number(history[0].learning_rate, 7)}. "
        + last_run.reading_of(history)
    )
    curves(history, len(history), key=f"learn-{card.id}")
