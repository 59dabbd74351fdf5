"""Slow work runs in a process of its own and appends events to a file. Anyone may watch or stop it, at any time."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import psutil
from filelock import FileLock

from ..errors import JobFailure, UserError
from ..progress import OnProgress
from ..storage import documents, workspace

KEEP_ENDED = 20  # of each kind
KEEP_UNFINISHED = 3  # a checkpoint of the classic recipe takes 180 MB
RESERVE = 64_000  # bytes that a job holds back, to have room for saying that the disk is full
STANDBY_SECONDS = 600
LAUNCHER = "PLANESPOTTER_LAUNCHER"  # names the process that a worker stands by for
CAUSE = "cause.json"  # what to say if the worker dies just now: see `watchdog`
POINT = b'{"point"'  # how a `_Published` event starts
REPORT_EVERY = 0.2  # seconds
KILLED = "The work was cut short, most likely because the computer ran out of memory or was shut down. Try again."

Typed = TypeVar("Typed")


class Kind(StrEnum):
    """Each names a folder of jobs, and has a function in `worker.FUNCTIONS`."""

    TRAIN = "train"
    AUDIT = "look"
    PREPARE = "prepare"
    EXPORT = "export"
    IMPORT = "import"
    STAGES = "stages"
    CIFAR = "cifar10"


class State(StrEnum):
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


class Status(msgspec.Struct, frozen=True, omit_defaults=True):
    """An event: how the job stands. `points` is no part of the event, and is filled in by whoever reads it."""

    state: State = State.RUNNING
    message: str = "Starting"  # what is going on, or what went wrong
    done: float = 0
    total: float = 0
    seconds_left: float | None = None
    result: Any = None
    is_mistake: bool = False  # it failed on something that the user can put right
    points: list[Any] = msgspec.field(default_factory=list)

    def published(self, kind: type[Typed]) -> list[Typed]:
        """The points of this type that the job has published so far. A type is known by its fields."""
        fields = {field.encode_name for field in msgspec.structs.fields(kind)}  # type: ignore[arg-type]
        return [documents.convert(point, kind) for point in self.points if point.keys() == fields]


class _Published(msgspec.Struct):
    """The other event: something for the job's watchers to draw."""

    point: Any


@dataclass(frozen=True)
class Job:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def kind(self) -> Kind:
        return Kind(self.folder.parent.name)

    def request(self, kind: Any = Any) -> Any:
        """As that type, or else as plain JSON."""
        return documents.read(self.folder / "request.json", kind)

    @property
    def unfinished(self) -> Path:
        """A folder for the job to make, for work to go on from. If it fails, the next with its request inherits it."""
        return self.folder / "unfinished"

    @property
    def stop_wanted(self) -> bool:
        return (self.folder / "stop").exists()

    def stop(self) -> None:
        (self.folder / "stop").touch()

    def kill(self) -> None:
        """End it at once. Unlike `stop`, this reaches a worker that is deep inside a library."""
        if not self.is_running():
            return
        with suppress(psutil.Error):
            launcher = psutil.Process(int((self.folder / "pid").read_bytes()))
            for process in (processes := [*launcher.children(recursive=True), launcher]):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            psutil.wait_procs(processes, timeout=5)
        Reporter(self).end(State.STOPPED, "It was stopped. Try again.")

    def status(self) -> Status:
        alive = self._is_alive()  # asked first: a job that ends in between has then written its last event
        *lines, _unfinished = (self.folder / "events.jsonl").read_bytes().split(b"\n")
        points = [event.point for event in _events((line for line in lines if line.startswith(POINT)), _Published)]
        latest = next(_events((line for line in reversed(lines) if not line.startswith(POINT)), Status), Status())
        if not alive and latest.state == State.RUNNING:
            cause = documents.read(self.folder / CAUSE, str, "")
            latest = Status(State.FAILED, cause or KILLED, is_mistake=bool(cause))
        return msgspec.structs.replace(latest, points=points)

    def watch(self) -> Iterator[Status]:
        """The status every so often, up to and including the last."""
        while (status := self.status()).state == State.RUNNING:
            yield status
            time.sleep(0.1)
        yield status

    def wait(self, on_progress: OnProgress) -> Any:
        """The job's result, or its failure as an error."""
        for status in self.watch():
            if status.state == State.RUNNING:
                on_progress(status.message, status.done, status.total)
        if status.state != State.DONE:
            raise (UserError if status.is_mistake else JobFailure)(status.message)
        return status.result

    def is_running(self) -> bool:
        return self._is_alive() and self.status().state == State.RUNNING

    def _is_alive(self, pid_file: str = "pid") -> bool:
        try:
            # In a venv on Windows this is a launcher, which has the worker's arguments and lives as long as it does.
            process = psutil.Process(int((file := self.folder / pid_file).read_bytes()))
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            if command := process.cmdline():  # process numbers are reused
                return command[-1].endswith(self.id)
            # It is empty for a moment at the start, and always for the system's own processes.
            return abs(process.create_time() - file.stat().st_mtime) < 10
        except (psutil.Error, OSError, ValueError):
            return False


class Reporter:
    """The worker's end of a job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._last = ("", 0.0)

    def progress(self, message: str, done: float, total: float, seconds_left: float | None = None) -> None:
        if message != self._last[0] or time.monotonic() - self._last[1] > REPORT_EVERY:
            self._last = (message, time.monotonic())
            self._append(Status(State.RUNNING, message, done, total, seconds_left))

    def progress_or_stop(self, message: str, done: float, total: float) -> None:
        """For work that has nothing to save when it is stopped."""
        if self.job.stop_wanted:
            raise Stopped
        self.progress(message, done, total)

    def publish(self, point: msgspec.Struct) -> None:
        self._append(_Published(point))

    def end(self, state: State, message: str = "", result: Any = None, is_mistake: bool = False) -> None:
        workspace.discard(self.job.folder / "reserve")
        if state == State.DONE:
            workspace.discard(self.job.unfinished)
        # On a new line, because a full disk may have cut the last one off.
        self._append(Status(state, message, result=result, is_mistake=is_mistake), b"\n")

    def _append(self, event: Status | _Published, before: bytes = b"") -> None:
        with (self.job.folder / "events.jsonl").open("ab") as file:
            file.write(before + documents.encode(event) + b"\n")


class Stopped(Exception):
    """The user stopped a job before it had anything to keep."""


def start(kind: Kind, request: object) -> Job:
    """Start a job, unless the very same one is running."""
    request = documents.decode(documents.encode(request), Any)
    with _starting():
        ended = []
        for job in _of_kind(kind):
            if not job.is_running():
                ended.append(job)
            elif job.request() == request and not job.stop_wanted:
                return job
        for job in ended[KEEP_ENDED:]:
            shutil.rmtree(job.folder, ignore_errors=True)
        job = _standing_by(kind)
        (job.folder / "events.jsonl").touch()
        (job.folder / "reserve").write_bytes(os.urandom(RESERVE))  # zeros would take no room on some disks
        documents.write(job.folder / "request.json", request)
        _inherit(job, [earlier for earlier in ended if earlier.unfinished.exists()])
        workspace.retry_if_locked(lambda: (job.folder / "standby").rename(job.folder / "pid"))
    return job


def run(kind: Kind, request: object, on_progress: OnProgress) -> Any:
    """Start a job and wait for its result. For work that must not go on after Ctrl-C has ended the wait."""
    job = start(kind, request)
    try:
        return job.wait(on_progress)
    finally:
        job.kill()


def warm_up(kind: Kind) -> None:
    """Have a worker load its libraries while the user is still choosing. It leaves if no job comes."""
    with _starting():
        _standing_by(kind)


def await_request(job: Job) -> bool:
    """For a worker: wait to be given a job, and say whether one came."""
    end = time.monotonic() + STANDBY_SECONDS
    while not (job.folder / "pid").exists() and time.monotonic() < end and launcher_lives():
        time.sleep(0.05)
    with _starting():
        if not (job.folder / "pid").exists():
            shutil.rmtree(job.folder, ignore_errors=True)
    return (job.folder / "pid").exists()


def launcher_lives() -> bool:
    """For a worker."""
    return psutil.pid_exists(int(os.environ[LAUNCHER]))


def latest(kind: Kind) -> Job | None:
    """The running job that was started first, or else the job that was started last."""
    known = _of_kind(kind)
    return next((job for job in reversed(known) if job.is_running()), known[0] if known else None)


def _events(lines: Iterable[bytes], kind: type[Typed]) -> Iterator[Typed]:
    """Without those that a full disk or a power cut has spoiled."""
    for line in lines:
        with suppress(ValueError):
            yield documents.decode(line, kind)


def _inherit(job: Job, interrupted: list[Job]) -> None:
    if same := next((earlier for earlier in interrupted if earlier.request() == job.request()), None):
        workspace.retry_if_locked(lambda: same.unfinished.rename(job.unfinished))
        for draft in job.unfinished.glob(workspace.DRAFTS):
            workspace.discard(draft)
    for earlier in interrupted[KEEP_UNFINISHED:]:
        workspace.discard(earlier.unfinished)


def _starting() -> FileLock:
    return FileLock(workspace.home("jobs") / "start.lock")


def _standing_by(kind: Kind) -> Job:
    for folder in workspace.home("jobs", kind).iterdir():
        if not (folder / "pid").exists():
            if (job := Job(folder))._is_alive("standby"):
                return job
            workspace.discard(folder)  # on Windows, a worker that leaves cannot delete its own log
    job = Job(workspace.home("jobs", kind, workspace.new_id()))
    (job.folder / "standby").write_text(str(_launch(job)), encoding="ascii")
    return job


def _of_kind(kind: Kind) -> list[Job]:
    """Newest first. The process number is written last, so a folder that has one is whole."""
    return [Job(pid.parent) for pid in sorted(workspace.home("jobs", kind).glob("*/pid"), reverse=True)]


def _launch(job: Job) -> int:
    # Out of reach of the terminal's Ctrl-C, so that the job outlives whoever started it.
    apart = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)
    folders = {"PLANESPOTTER_HOME": str(workspace.home()), "PLANESPOTTER_CACHE": str(workspace.cache())}
    # The worker knows this package as `core`, whatever it is called here.
    root = str(Path(__file__).parents[2])
    paths = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    with (job.folder / "log.txt").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "core.background.worker", str(job.folder)],
            cwd=root,
            env=os.environ | folders | {"KERAS_BACKEND": "tensorflow", "PYTHONPATH": paths, LAUNCHER: str(os.getpid())},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=apart,
        )
    return process.pid
