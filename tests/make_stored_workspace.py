"""Make the fixture that guards what a release stores: `python -m tests.make_stored_workspace RELEASE`.

Run it at that release. The folders of earlier releases are never made again: they stand for users' files.
"""

import json
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from core.curation import corrections, edits
from core.datasets import managed, record
from core.datasets.dataset import open_dataset
from core.datasets.split import Plan
from core.exchange import export
from core.media.files import File
from core.media.selection import photos_at
from core.models import library
from core.models.choice import Choice
from core.progress import quietly
from core.recognition import last_folder
from core.recognition.identification import Identification
from core.storage import workspace
from core.training.recipes import STANDARD
from core.training.start import start_training
from tests.support import stored, tiny_networks
from tests.support.pictures import encoded, scene, write_classes
from tests.support.steps import on

COLOURS = {"red": (200, 40, 40), "green": (40, 180, 60), "blue": (50, 60, 210)}


def new_photos(colour, seeds):
    return [File(f"{seed}.jpg", encoded(scene(seed, colour))) for seed in seeds]


def made_in_the_app():
    root = managed.blank()
    for number, (name, colour) in enumerate(COLOURS.items()):
        edits.new_class(open_dataset(root), name)
        edits.add(open_dataset(root), new_photos(colour, range(100 * number, 100 * number + 6)), name)
    edits.new_class(open_dataset(root), "still empty")
    edits.rename_class(open_dataset(root), "blue", "Bleu é")
    return root


def edited_folder(root):
    write_classes(root, dict.fromkeys(COLOURS, 10))
    scene(50).save(root / "loose.jpg")
    shutil.copyfile(root / "red/photo0.jpg", root / "red/twin.jpg")
    edits.set_plan(open_dataset(root), Plan(0.1, 0.3, 7))
    taught = open_dataset(root).part("train").query("label == 'green'")["id"].tolist()
    on(root, edits.leave_out, f"id in {taught[:2]}")
    on(root, edits.bring_back, f"id in {taught[:1]}")
    on(root, edits.relabel, "label == ''", "red", True)
    on(root, edits.leave_out, "file == 'red/twin.jpg'")
    edits.add(open_dataset(root), new_photos(COLOURS["blue"], [60]), "blue")
    return root


def correct(model, asked):
    (identification := Identification(model, photos_at(asked), find=False)).run()
    last_folder.remember(str(asked), Choice.of(model, find=False))
    corrections.correct(identification, corrections.Correction([0], "crimson", teach=True))
    corrections.correct(identification, corrections.Correction([1], "red"))
    identification.model = replace(model, card=replace(model.card, training=None))
    corrections.correct(identification, corrections.Correction([2], "F16", teach=True))


def main(release):
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve() / "computer"
        os.environ.update(PLANESPOTTER_HOME=str(top / "home"), PLANESPOTTER_CACHE=f"{scratch}/cache")
        tiny_networks.install()
        dropped = [File(f"trip/{n}/{f.name}", f.content) for n, c in COLOURS.items() for f in new_photos(c, [c[2]])]
        roots = [made_in_the_app(), managed.keep_dropped(dropped), edited_folder(top / "colours")]
        for root in roots:
            record.remember(root)
        model = library.load(start_training(open_dataset(roots[-1]), STANDARD.settings(epochs=3)).wait(quietly))
        export.export(model.card.id, top / "colours.planespotter", quietly, with_photos=True)
        (top / "asked").mkdir()
        for step in range(8):  # from red to green, so that some answers are close calls
            scene(900 + step, (200 - 23 * step, 40 + 20 * step, 50)).save(top / "asked" / f"{step}.jpg")
        correct(model, top / "asked")
        said = stored.what_it_says(top, [*roots, managed.corrections()])
        (top / "said.json").write_text(json.dumps(said, indent=1), "utf-8")
        for made_again in ("read", "jobs/export"):
            shutil.rmtree(workspace.home(made_again))
        for pattern in ("*.lock", "log.txt", "scan.parquet"):
            for file in top.rglob(pattern):
                file.unlink()
        stored.pack(top, stored.FIXTURES / f"workspace-{release}.zip")


if __name__ == "__main__":
    main(sys.argv[1])
