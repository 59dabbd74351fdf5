"""Faults that are really caused. Stop and pressing twice are in test_training, cut downloads in test_weights."""

import errno
import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
import pytest

from core.background import jobs
from core.datasets import record
from core.datasets.dataset import open_dataset
from core.embeddings import embedder
from core.embeddings.example import examples_in
from core.errors import DISK_FULL, explain
from core.models import library
from core.storage import documents, workspace
from core.training.points import history
from core.training.recipes import QUICK, SMALL_CNN
from core.training.start import resume, start_training
from tests.conftest import unavailable
from tests.support.browser import PATIENCE, POINTS, ROOT
from tests.support.kills import kills, worker_of
from tests.support.runs import ENDLESS, until_learning

STORED = Path(__file__).parent / "fixtures/workspace-1"


def test_killing_the_worker_damages_nothing(tiny_networks, tmp_path):
    """`python -m benchmarks.kills` tries many more moments."""
    moments = [Random(0).random() / 2, "saving the model"]
    assert [moment for moment, _ in kills(tmp_path, moments)] == moments


def test_a_full_disk_is_named_and_the_run_goes_on_from_its_checkpoint(colours, tmp_path):
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs -o size=30m small "$0" && exec "$@"']
    if not shutil.which("unshare") or subprocess.run([*mount, tmp_path, "true"]).returncode:
        unavailable("needs Linux's unshare, to mount a small disk")
    script = f"import {__name__} as tests; tests.fill_the_disk({str(colours)!r})"
    environment = os.environ | {"PLANESPOTTER_HOME": str(tmp_path)}
    assert subprocess.run([*mount, tmp_path, sys.executable, "-c", script], cwd=ROOT, env=environment).returncode == 0


def fill_the_disk(colours):
    """Runs in the only process that sees the small disk."""
    shutil.copytree(STORED / "models", workspace.home("models"), dirs_exist_ok=True)
    cards = library.cards()
    job = start_training(open_dataset(Path(colours)), SMALL_CNN.settings(epochs=1000))
    until_learning(job)
    with (filler := workspace.home() / "filler").open("wb", buffering=0) as file:
        for status in job.watch():
            with suppress(OSError):
                while status.state == "running":
                    file.write(bytes(4096))
    assert (status.state, status.message, status.is_mistake) == ("failed", DISK_FULL, False)
    assert [library.load(card.id).card for card in library.cards()] == cards
    filler.unlink()
    again = resume(job)
    try:
        first_step = next(status for status in again.watch() if status.message.startswith("Epoch"))
        assert not first_step.message.startswith("Epoch 1 ")
        assert history(first_step)[0] == history(status)[0]
    finally:
        worker_of(again).kill()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, to limit another process's memory")
def test_retry_without_a_network_and_resume_when_memory_runs_out(tiny_cache, colours, browser, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        record.remember(colours)
        start_training(open_dataset(colours), ENDLESS)
        visit = browser()
        visit.page.goto("/train")
        visit.see("Check the internet connection")
        assert not library.cards() and not list(workspace.cache("networks").glob("*.tflite"))
        shutil.copytree(tiny_cache, workspace.cache(), dirs_exist_ok=True)  # from here on, it needs no network
        visit.press("Retry")
        visit.page.wait_for_function(f"{POINTS} > 1")

        first_tab, visit.page = visit.page, visit.page.context.browser.new_page()
        visit.page.set_default_timeout(PATIENCE)
        visit.page.goto(first_tab.url)
        first_tab.close()
        visit.page.wait_for_function(f"{POINTS} > 1")
        worker_of(starved := jobs.latest(jobs.Kind.TRAIN)).rlimit(psutil.RLIMIT_AS, (0, 0))
        visit.see("ran out of memory")
        examples = examples_in(open_dataset(colours).examples)
        assert len(examples) - len(embedder.unread(examples, QUICK.frozen[0])) >= history(starved.status())[-1].photos
        visit.press("Resume")
        visit.see("Training colours")
        assert jobs.latest(jobs.Kind.TRAIN) != starved and jobs.latest(jobs.Kind.TRAIN).request() == starved.request()

        (jobs.latest(jobs.Kind.TRAIN).folder / "request.json").write_bytes(b"{")  # breaks the panel as it refreshes
        visit.see("Something went wrong")
        assert "Traceback" not in visit.page.inner_text("body")
        assert visit.page.get_by_test_id("stException").count() == 0


@pytest.fixture
def dead_job():
    """As a power cut leaves one: its last line spoiled, and its process number given to another program."""
    job = jobs.Job(workspace.home("jobs", "stages", workspace.new_id()))
    documents.write(job.folder / "request.json", "the same")
    (job.folder / "events.jsonl").write_bytes(b'{"point": {"planned": 3}}\n{"point": {"ep\0\0\0\n\0\0\n{"mess')
    (job.folder / "pid").write_text(str(os.getpid()), "ascii")
    os.utime(job.folder / "pid", (0, 0))
    return job


@pytest.mark.parametrize("command", [["another", "program"], []])
def test_after_a_power_cut_a_job_has_failed(dead_job, monkeypatch, command):
    monkeypatch.setattr(psutil.Process, "cmdline", lambda _: command)
    assert dead_job.status() == jobs.Status(jobs.State.FAILED, jobs.KILLED, points=[{"planned": 3}])


def test_unfinished_work_passes_only_to_the_same_request_and_goes_when_done(dead_job, monkeypatch):
    monkeypatch.setattr(jobs, "_launch", lambda job: os.getpid())
    dead_job.unfinished.mkdir()
    assert not jobs.start(jobs.Kind.STAGES, "another").unfinished.exists()
    heir = jobs.start(jobs.Kind.STAGES, "the same")
    assert heir.unfinished.exists()
    jobs.Reporter(heir).end("done")
    assert not list(workspace.home("jobs").rglob("unfinished"))


def test_what_a_killed_process_was_writing_is_swept_up_later():
    old = [workspace.home("models", ".0123abcd-model"), workspace.cache("scratch", "converting")]
    kept = [workspace.home("models", "old model"), workspace.home("models", ".4567abcd-being written")]
    for folder in (*old, kept[0]):
        os.utime(folder, (0, 0))
    workspace.sweep()
    assert [folder.exists() for folder in (*old, *kept)] == [False, False, True, True]


def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def held(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(workspace, "PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", held)
    documents.write(tmp_path / "a.json", "é")
    assert [documents.read(file, str) for file in tmp_path.iterdir()] == ["é"]


def test_a_full_disk_is_known_in_any_language():
    assert explain(OSError(errno.ENOSPC, "Espace insuffisant sur le disque")) == DISK_FULL
