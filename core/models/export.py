"""A model as one file that loads in plain Keras, with none of our code."""

from pathlib import Path
from typing import TYPE_CHECKING

from core import jobs, workspace
from core.errors import UserError
from core.models import library
from core.models.model import Model
from core.networks.published import SIDE
from core.progress import OnProgress

if TYPE_CHECKING:
    import keras

FORMATS = (".keras", ".h5")


def check_target(text: str) -> Path:
    """Called before training, so that a typing slip does not come to light an hour later."""
    target = Path(text).expanduser().absolute()
    if target.suffix not in FORMATS:
        raise UserError(f"The output must end in {' or '.join(FORMATS)}, and {target.name} does not.")
    if not target.parent.is_dir() or target.is_dir():
        raise UserError(f"{target} cannot be written. Give a file name in a folder that exists.")
    return target


def export(model_id: str, target: Path, on_progress: OnProgress) -> None:
    jobs.start("export", {"model": model_id, "target": str(target)}).wait(on_progress)


def export_job(request: dict[str, str], reporter: jobs.Reporter) -> None:
    model, target = library.load(request["model"]), Path(request["target"])
    reporter.progress(f"Writing {target.name}", 0, 0)
    with workspace.atomic(target) as draft:
        as_keras(model, reporter.progress).save(draft)
    indices = {name: index for index, name in enumerate(model.card.classes)}
    workspace.write_json(target.with_name(f"{target.stem}.class_indices.json"), indices)


def as_keras(model: Model, on_progress: OnProgress) -> "keras.Model":
    """From a 224-pixel square of 0-255 RGB to calibrated probabilities."""
    import keras

    from core.networks import convert
    from core.networks.blocks import loaded

    pixels = keras.Input((SIDE, SIDE, 3), name="pixels")
    outputs = [output for network in model.extractors for output in convert.build(network, on_progress)(pixels)]
    vectors = [output for output in outputs if len(output.shape) == 2]
    x = keras.layers.Concatenate()(vectors) if len(vectors) > 1 else vectors[0]
    for depth, (kernel, bias) in enumerate(model.head.layers, 1):
        x = loaded(
            keras.layers.Dense(len(bias), "relu" if depth < len(model.head.layers) else "softmax"), [kernel, bias], x
        )
    return keras.Model(pixels, x, name="planespotter")
