"""CIFAR-10 (Alex Krizhevsky, 2009), fetched by Keras in a job and kept as an ordinary zip of pictures."""

import io
import zipfile
from pathlib import Path

from PIL import Image

from ..background import jobs
from ..errors import UserError
from ..progress import OnProgress
from ..storage import workspace

NAME, TITLE = "cifar10", "CIFAR-10"
CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")


def zip_file() -> Path:
    return workspace.home("built-in").resolve() / f"{TITLE}.zip"


def fetched(on_progress: OnProgress) -> Path:
    if not zip_file().exists():
        jobs.start(jobs.Kind.CIFAR, None).wait(on_progress)
    return zip_file()


def fetch_job(request: None, reporter: jobs.Reporter) -> None:
    reporter.progress(f"Downloading {TITLE} (170 MB, once only)", 0, 0)
    import keras

    try:
        training, test = keras.datasets.cifar10.load_data()
    except Exception as error:  # Keras reports a failed download as a bare Exception
        if isinstance(error, MemoryError) or "No space left" in str(error):
            raise
        raise UserError(f"{TITLE} could not be downloaded. Check the internet connection and try again.") from error
    done, total = 0, len(training[0]) + len(test[0])
    with workspace.atomic(zip_file()) as draft, zipfile.ZipFile(draft, "w") as archive:
        for part, (pictures, labels) in (("train", training), ("test", test)):
            for picture, label in zip(pictures, labels.ravel(), strict=True):
                buffer = io.BytesIO()
                Image.fromarray(picture).save(buffer, "PNG")
                done += 1
                archive.writestr(f"{part}/{CLASSES[label]}/{done:05}.png", buffer.getvalue())
                reporter.progress(f"Unpacking {TITLE}", done, total)
