"""An export's answers, and the app's to compare them with."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from core.media.selection import photos_at
from core.models.model import Model
from core.recognition.answer import Guess
from core.recognition.identification import Identification


def run_script(script: Path, photos: Sequence[Path]) -> list[tuple[str, float]]:
    """Each photo's class and confidence. Isolated mode keeps this package off the script's path."""
    done = subprocess.run([sys.executable, "-I", "-X", "utf8", script, *photos], cwd=script.parent, capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode()[-2000:])
    rows = [line.split("\t") for line in done.stdout.decode().splitlines()]
    return [(name, float(confidence)) for _, name, confidence in rows]


def whole_photo_guesses(model: Model, folder: Path) -> dict[Path, Guess]:
    entries = photos_at(folder)
    answers = Identification(model, entries, find=False).run()
    return {Path(e.file.location): answer.guess for e, answer in zip(entries, answers, strict=True) if answer.guess}
