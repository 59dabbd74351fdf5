"""Make the fixtures that guard a released model format: `python -m tests.make_stored_workspace`.

Run it once for each new format. The folders of earlier formats are never made again: they stand for users' files.
"""

import os
import shutil
import tempfile
from pathlib import Path

from core import workspace
from core.datasets.dataset import open_dataset
from core.models import export, library
from core.models.card import FORMAT
from core.progress import quietly
from core.training.recipes import STANDARD
from core.training.start import start_training
from tests import pictures, tiny_networks

TARGET = Path(__file__).parent / "fixtures" / f"workspace-{FORMAT}"


def main() -> None:
    TARGET.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(PLANESPOTTER_HOME=f"{scratch}/home", PLANESPOTTER_CACHE=f"{scratch}/cache")
        tiny_networks.install()
        photos = pictures.write_classes(Path(scratch, "colours").resolve(), {"red": 8, "green": 8, "blue": 8})
        model_id = start_training(open_dataset(photos), STANDARD.settings(epochs=3)).wait(quietly)
        export.export(model_id, TARGET / "colours.planespotter", quietly)
        stored = shutil.copytree(library.folder(model_id), TARGET / "models" / model_id)
        for name in (library.CARD, library.EXAMPLES):  # as if the photos were on a drive that is not connected
            text = (stored / name).read_text().replace(str(photos.parent), "/drive")
            (stored / name).write_text(text)
    assert workspace.read_json(stored / library.CARD)["training"]["dataset"] == "/drive/colours"


if __name__ == "__main__":
    main()
