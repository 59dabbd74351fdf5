"""Every test gets an empty workspace and an empty cache, unless it asks for networks."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from core.datasets.dataset import open_dataset
from core.models import library
from core.networks import readiness
from core.networks.published import NETWORKS
from core.progress import quietly
from core.storage import workspace
from core.training.recipes import RECIPES
from core.training.start import start_training
from tests.support.browser import Visit, chromium_program, launch_chromium
from tests.support.pictures import write_classes

REAL_CACHE = workspace.cache()

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


def unavailable(reason):
    """CI has everything, so there a skip would hide a fault."""
    (pytest.fail if os.environ.get("CI") and os.environ.get("PLANESPOTTER_TEST_DATA") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def empty_workspace(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PLANESPOTTER_HOME", str(home := tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("PLANESPOTTER_CACHE", str(tmp_path_factory.mktemp("cache")))
    yield
    # Workers outlive whoever started them, and one that stands by would wait for as long as the tests run.
    workers = psutil.Process().children()
    for file in (*home.glob("jobs/*/*/pid"), *home.glob("jobs/*/*/standby")):
        with suppress(psutil.Error, OSError, ValueError):
            if (process := psutil.Process(int(file.read_bytes()))).cmdline()[-1:] == [str(file.parent)]:
                workers.append(process)
    for worker in workers:
        with suppress(psutil.Error):
            if "core.background.worker" in worker.cmdline():
                worker.kill()


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("PLANESPOTTER_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        unavailable("needs the real photos: set PLANESPOTTER_TEST_DATA")
    return Path(folder).resolve()


@pytest.fixture
def real_networks(empty_workspace, monkeypatch):
    monkeypatch.setenv("PLANESPOTTER_CACHE", str(REAL_CACHE))
    if readiness.bytes_to_download(NETWORKS.values()) and not os.environ.get("PLANESPOTTER_TEST_DATA"):
        unavailable('needs the real networks: press "Get ready to work offline" in the app')
    readiness.make_ready(NETWORKS.values(), quietly)


@pytest.fixture(scope="session")
def tiny_cache(tmp_path_factory):
    from tests.support import tiny_networks

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLANESPOTTER_CACHE", str(tmp_path_factory.mktemp("tiny")))
        tiny_networks.install()
        return workspace.cache()


@pytest.fixture
def tiny_networks(empty_workspace, tiny_cache, monkeypatch):
    monkeypatch.setenv("PLANESPOTTER_CACHE", str(tiny_cache))


@pytest.fixture(scope="session")
def colours(tmp_path_factory):
    """A dataset that tests must not change."""
    return write_classes(tmp_path_factory.mktemp("data") / "colours", {"red": 20, "green": 20, "blue": 20})


@pytest.fixture(scope="session")
def trained_workspace(tiny_cache, colours, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLANESPOTTER_HOME", str(tmp_path_factory.mktemp("trained")))
        patch.setenv("PLANESPOTTER_CACHE", str(tiny_cache))
        start_training(open_dataset(colours), RECIPES["standard"].defaults).wait(quietly)
        return workspace.home()


@pytest.fixture
def model(tiny_networks, trained_workspace):
    """A standard model of `colours` on the tiny networks, in this test's own copy of the workspace."""
    shutil.copytree(trained_workspace, workspace.home(), dirs_exist_ok=True)
    return library.load(library.find("colours").id)


@pytest.fixture(scope="session")
def chromium():
    if not chromium_program():
        unavailable("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def browser(chromium, tmp_path_factory):
    """Call it, once the networks are chosen, to start the app and get a `Visit`."""
    visits = []

    def visit():
        visits.append(Visit(chromium))
        return visits[-1]

    yield visit
    for one in visits:
        one.page.screenshot(path=tmp_path_factory.mktemp("screen") / "last.png")  # for when a test fails
        one.close()
