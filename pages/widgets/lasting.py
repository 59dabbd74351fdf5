"""Tasks that belong to the app and not to one visit, so that a reload or a second tab finds them still going."""

from collections.abc import Callable, Hashable

from core.progress import OnProgress
from core.tasks import Task

_tasks: dict[Hashable, Task[object]] = {}


def find(key: Hashable) -> Task[object] | None:
    return _tasks.get(key)


def start(key: Hashable, work: Callable[[OnProgress], object]) -> None:
    """Unless it is running already."""
    if key not in _tasks or _tasks[key].ended():
        _tasks[key] = Task(work)


def drop(key: Hashable) -> None:
    if task := _tasks.pop(key, None):
        task.cancel()
