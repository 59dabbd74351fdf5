"""The wheel, installed outside the checkout. It borrows the libraries of this Python, so nothing is downloaded."""

import json
import os
import re
import shutil
import site
import socket
import subprocess
import sys
import sysconfig
import time
import tomllib
import venv
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from tests.support.browser import PATIENCE, ROOT
from tests.support.pictures import scene, write_classes


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        [built] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    return built


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    venv.create(folder := tmp_path_factory.mktemp("venv"), symlinks=os.name == "posix")
    places = {key: Path(path) for key, path in sysconfig.get_paths("venv", {"base": str(folder)}).items()}
    pip = [sys.executable, "-m", "pip", "--python", shutil.which("python", path=places["scripts"])]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", "--no-compile", wheel], check=True)
    (places["purelib"] / "borrowed.pth").write_text("\n".join(site.getsitepackages()), "utf-8")
    return shutil.which("planespotter", path=places["scripts"])


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """A user's own folder, which has a `core` too."""
    (tmp_path / "core.py").write_text("raise SystemExit('the wrong core')", "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_the_wheel_is_one_package_with_every_file_and_the_requirements(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
        metadata = message_from_bytes(archive.read(next(n for n in archive.namelist() if n.endswith("/METADATA"))))
    files = [file for top in ("core", "pages", ".streamlit") for file in (ROOT / top).rglob("*.*")]
    wanted = {file.relative_to(ROOT).as_posix() for file in files if "__pycache__" not in file.parts}
    wanted -= {name for name in wanted if name.endswith(".DS_Store")}
    assert names == {f"planespotter/{name}" for name in (*wanted, "app.py", "__init__.py", "__main__.py")}
    listed = (ROOT / "requirements.txt").read_text("utf-8").replace("_", "-").split()
    assert sorted(metadata.get_all("Requires-Dist")) == sorted(listed)


def test_installed_it_trains_and_identifies(command, tiny_networks, colours, elsewhere):
    def run(*arguments):
        return json.loads(subprocess.run([command, *arguments, "--json"], stdout=subprocess.PIPE, check=True).stdout)

    assert run("train", "--dataset", colours, "--recipe", "quick", "--epochs", "3")["test_accuracy"] == 1
    scene(900).save("new.jpg")
    assert run("identify", "new.jpg", "--model", "colours")["photos"][0]["predicted"] == "red"


WATCHED = """
import gc, logging, os, signal, sys, warnings
import pandas, scipy.sparse.csgraph, scipy.special  # these add warning filters
from PIL import Image

def settings():
    Image.init()
    return (
        Image.MAX_IMAGE_PIXELS, set(Image.OPEN), gc.get_threshold(), list(sys.path), dict(os.environ), os.getcwd(),
        list(logging.root.handlers), signal.getsignal(signal.SIGINT), list(warnings.filters),
    )

before = settings()
{examples}
assert settings() == before
assert not {{"core", "pages", "streamlit", "tensorflow"}} & set(sys.modules)
"""


def test_installed_the_documented_examples_run_and_change_no_setting(command, tiny_networks, elsewhere):
    write_classes(Path("jets"), {"F16": 12, "birds": 12})
    write_classes(Path("photos"), {"F16": 2, "birds": 1}, first_seed=500)
    scene(900).save("photo.jpg")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    Path("program.py").write_text(WATCHED.format(examples="\n".join(examples)), "utf-8")
    python = shutil.which("python", path=Path(command).parent)
    done = subprocess.run([python, "program.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Images: 2   Correct: 2" in done.stdout and "epoch   1" in done.stderr and "INFO" not in done.stderr
    assert Path("jets.tflite").exists()


def test_installed_it_opens_the_themed_app(command, chromium, elsewhere):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([command, "--port", str(port), "--no-browser"]) as server, chromium.new_page() as page:
        try:
            while server.poll() is None and not listens(port):
                time.sleep(0.05)
            page.goto(f"http://127.0.0.1:{port}/train")
            button = page.get_by_role("button", name="Choose photos")
            primary = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))["theme"]["light"]
            colour = tuple(bytes.fromhex(primary["primaryColor"][1:]))
            expect(button).to_have_css("background-color", f"rgb{colour}", timeout=PATIENCE)
        finally:
            server.kill()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_the_mac_launcher_calls_start_from_any_folder(tmp_path):
    (folder := tmp_path / "my é apps").mkdir()
    (folder / "start.py").write_text("import sys; print(sys.argv[1:])", "utf-8")
    launcher = shutil.copy(ROOT / "Planespotter.command", folder)
    assert subprocess.check_output([launcher, "a b"], cwd=tmp_path, text=True) == "['a b']\n"
