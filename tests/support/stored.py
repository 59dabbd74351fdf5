"""A release's whole workspace as a fixture, with the user's own folders beside it.

A workspace holds absolute paths, and names each dataset's folder by the hash of one. So a fixture is packed as if it
lay at COMPONENTS, and unpacking writes what its release would have written at the new place.
"""

import hashlib
import io
import json
import shutil
import zipfile
from contextlib import redirect_stdout
from pathlib import Path

from core import cli

FIXTURES = Path(__file__).parents[1] / "fixtures"
COMPONENTS = "/computer"


def pack(top, target):
    _move(top, str(top), COMPONENTS)
    shutil.make_archive(target.with_suffix(""), "zip", top)


def unpack(release, top):
    with zipfile.ZipFile(FIXTURES / f"workspace-{release}.zip") as archive:
        archive.extractall(top)
    _move(top, COMPONENTS, str(top))


def what_it_says(top, roots):
    """The command line's JSON for each dataset, and for the model's answers."""
    return {
        "datasets": {str(root): _printed("inspect", "--dataset", root) for root in roots},
        "answers": _printed("identify", top / "asked", "--model", "colours", "--whole"),
    }


def _printed(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        assert cli.main([*map(str, arguments), "--json"]) == 0
    return json.loads(output.getvalue())


def _move(top, old, new):
    names = {}
    for root in json.loads((top / "said.json").read_bytes())["datasets"]:
        before, after = (
            hashlib.sha256(ascii(path).encode()).hexdigest()[:16] for path in (root, new + root[len(old) :])
        )
        names[before] = after
        (top / "home/datasets" / before).rename(top / "home/datasets" / after)
    for file in top.rglob("*.json"):
        text = file.read_text("utf-8")
        for before, after in (names | {old: new}).items():
            text = text.replace(before, after)
        file.write_text(text, "utf-8")
