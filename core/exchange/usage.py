"""The short script that goes with an exported model. It prepares a photo as `core.media.photos` does."""

from dataclasses import dataclass
from pathlib import Path

from ..media import photos
from ..networks.published import SIDE


@dataclass(frozen=True)
class Runtime:
    packages: str
    imports: str
    load: str  # an expression, given the model's `{file}`
    run: str  # an expression for the probabilities, given `model` and `pixels`


KERAS = Runtime(
    "keras tensorflow",
    "import keras",
    "keras.saving.load_model({file}, compile=False)",
    "model.predict_on_batch(pixels)[0]",
)
RUNTIMES = {
    ".keras": KERAS,
    ".h5": KERAS,
    ".tflite": Runtime(
        "ai-edge-litert",
        "from ai_edge_litert.interpreter import Interpreter",
        "Interpreter({file}).get_signature_runner()",
        'model(pixels=pixels)["output_0"][0]',
    ),
    ".onnx": Runtime(
        "onnxruntime",
        "import onnxruntime",
        "onnxruntime.InferenceSession({file})",
        'model.run(None, {"pixels": pixels})[0][0]',
    ),
}
SCRIPT = """\
# Give this script some photos, and it prints the class and confidence of each. First: pip install pillow {packages}
import json, pathlib, sys, numpy, PIL.Image as Image, PIL.ImageOps as ImageOps, PIL.ImageStat as ImageStat
{imports}
here = pathlib.Path(__file__).parent
model = {load}
classes = {{index: name for name, index in json.loads((here / {names!r}).read_bytes()).items()}}
for path in sys.argv[1:]:
    cut = ImageOps.exif_transpose(Image.open(path)).convert("RGBA")  # upright
    light = ImageStat.Stat(cut.convert("L"), cut.getchannel("A").point(lambda a: a > {seen})).mean[0] > {light}
    photo = Image.new("RGB", cut.size, {dark} if light else "white")  # the ground, where it is transparent
    photo.paste(cut, mask=cut)
    pixels = numpy.float32(photo.resize(({side}, {side}), Image.Resampling.BICUBIC))[None]  # 0-255, never cropped
    shares = {run}
    print(path, classes[shares.argmax()], f"{{shares.max():.4f}}", sep="\\t")
"""


def script(model: Path, names: Path) -> str:
    runtime = RUNTIMES[model.suffix]
    load = runtime.load.format(file=f"str(here / {model.name!r})")
    ground = {"seen": photos.SEEN_ALPHA, "light": photos.LIGHT, "dark": photos.DARK_GROUND}
    return SCRIPT.format(**vars(runtime) | {"load": load}, **ground, names=names.name, side=SIDE)
