"""The head."""

from html import escape

import numpy as np

from core.datasets import builtin
from core.lessons import head, last_run
from core.models.head import softmax
from pages.parts.learn.lesson import explain, layout
from pages.parts.learn.photo_choice import square
from pages.parts.shared import figures, visitor
from pages.parts.shared.board import Frame, board, edited
from pages.parts.shared.figures import number, panel

FIRST_SCORES = np.array([2.0, 1.0, -0.5, -2.0])
STEPS = 8


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    card = None if visitor.is_guest() else last_run.last_trained()
    classes = (card.classes if card else [name for name, _ in builtin.SAMPLES])[: len(FIRST_SCORES)]
    right = classes.index(side.selectbox("The right answer", classes))
    rate = side.slider("Dropout", 0.0, 0.8, 0.45, 0.05)
    others = [other for other in map(square, builtin.samples()) if not np.array_equal(other, photo)]
    sums = head.HeadPass.of([photo, *others[:3]])
    with stage:
        board("head", _layers(sums), _dropouts(sums, rate))
        board("scores", _scores(classes, right))
    explain(
        side,
        "**Batch normalisation** puts the features on one scale, a **dense** layer mixes them, and **dropout** "
        "silences some at each step of training, so that none is leaned on.\n\n"
        "A last dense layer scores each class, and **softmax** makes shares of the scores. The **loss** is large when "
        "the right answer's share is small.",
        r"\hat{x} = \frac{x - \text{mean}}{\sqrt{\text{variance} + \epsilon}} \qquad y = \text{ReLU}(W\hat{x} + b)"
        r"\qquad p_k = \frac{e^{s_k}}{\sum_j e^{s_j}} \qquad \text{loss} = -\ln p_{\text{right}}",
        "This loss is the **cross-entropy**. Batch normalisation goes on to learn a scale and a shift of its own. "
        "Dropout divides what it keeps by (1 − rate). The four features here are each picture's average red, green, "
        "blue and edge strength, and the dense weights are random, as before training. The classic recipe's head has "
        "these same layers, with 1,536 features and 256 neurons.",
    )


def _layers(sums: head.HeadPass) -> str:
    return figures.row(
        panel("Features", figures.grid(sums.features, digits=0), "One row per photo"),
        "→",
        panel("Normalised", figures.grid(sums.normalised, digits=1), "Columns average 0"),
        "×",
        panel("Weights", figures.grid(sums.kernel, digits=1), "One column per neuron"),
        "→",
        panel("Dense and ReLU", figures.grid(sums.neurons, digits=1), "Row times column"),
        "→",
        panel("Dropout", figures.slot("dropped"), "The rest are scaled up", most=11),
    )


def _dropouts(sums: head.HeadPass, rate: float) -> list[Frame]:
    paint, frames = figures.signed(float(sums.neurons.max())), []
    for step in range(1, STEPS + 1):
        kept = head.survivors(sums.neurons.shape, rate, step)
        dropped = figures.grid(head.dropout(sums.neurons, kept, rate), paint, 1, blank=~kept)
        frames.append(Frame(f"Training step {step}", {"dropped": dropped}))
    return [*frames, Frame("In use: no dropout", {"dropped": figures.grid(sums.neurons, paint, 1)})]


def _scores(classes: list[str], right: int) -> str:
    scores = edited(f"scores-{len(classes)}", FIRST_SCORES[: len(classes)]).clip(-5, 5)
    shares = softmax(scores)
    cells = ["<small>Class</small><small>Drag a score</small><span></span><small>Softmax</small><span></span>"]
    for index, (name, score, share) in enumerate(zip(map(escape, classes), scores, shares, strict=True)):
        cells.append(
            f"<span>{f'<b>✓ {name}</b>' if index == right else name}</span>"
            f'<input type="range" min="-5" max="5" step="0.1" value="{score:g}" data-edit="scores-{len(classes)}" '
            f'aria-label="Score of {name}"><span class="figure">{number(score, 1)}</span>'
            f'{figures.bar(share, "good" if index == right else "up")}<b class="figure">{share:.1%}</b>'
        )
    loss = f"Loss = −ln({shares[right]:.3g}) = <b>{head.cross_entropy(shares, right):.2f}</b>"
    return figures.table("fit-content(22%) 1fr 2.2em 1fr 3.6em", cells) + figures.sum_line(loss)
