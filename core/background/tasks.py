"""Work in a thread of the app's own process, which a page can watch without waiting for it."""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ..errors import UserError, explain
from ..progress import OnProgress

Result = TypeVar("Result")


class _Cancelled(Exception):
    pass


class Task(Generic[Result]):
    """Starts at once. Cancelling takes effect the next time that the work reports progress."""

    def __init__(self, work: Callable[[OnProgress], Result], key: Any = None) -> None:
        self.key, self._work = key, work
        self._result: list[Result] = []
        self._restarting = threading.Lock()
        self._start()

    @property
    def error(self) -> str:
        return explain(self.failure) if self.failure else ""

    @property
    def succeeded(self) -> bool:
        return bool(self._result)

    def ended(self, within: float | None = 0) -> bool:
        return self._over.wait(within)

    def result(self) -> Result:
        self._over.wait()
        if self.failure:
            raise self.failure
        return self._result[0]

    def cancel(self) -> None:
        self._cancelled = True

    def retry(self) -> None:
        """Does nothing unless it has failed, so that a second click is harmless."""
        with self._restarting:
            if self.ended() and self.failure:
                self._start()

    def _start(self) -> None:
        self._over = threading.Event()
        self.progress: tuple[str, float, float] = ("Starting", 0, 0)
        self.failure: Exception | None = None
        self._cancelled = False
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self._result.append(self._work(self._report))
        except _Cancelled:
            self.failure = UserError("Stopped.")
        except Exception as error:
            self.failure = error
        finally:
            self._over.set()

    def _report(self, message: str, done: float, total: float) -> None:
        if self._cancelled:
            raise _Cancelled
        self.progress = (message, done, total)


class Registry:
    """Tasks by topic, which says what they do, and by key, which says to what. Keys need only compare as equal."""

    def __init__(self) -> None:
        self._tasks: dict[str, list[Task[Any]]] = defaultdict(list)  # the one that was asked for last comes last
        self._lock = threading.RLock()

    def find(self, topic: str, key: object = None) -> Task[Any] | None:
        with self._lock:
            return next((task for task in self._tasks[topic] if task.key == key), None)

    def ensure(
        self, topic: str, work: Callable[[OnProgress], Result], key: object = None, keep: int = 1
    ) -> Task[Result]:
        """The task for this key, started if there is none. A topic's oldest are cancelled, to `keep` that many."""
        with self._lock:
            task = self.find(topic, key) or Task(work, key)
            tasks = [*(other for other in self._tasks[topic] if other is not task), task]
            for oldest in tasks[:-keep]:
                oldest.cancel()
            self._tasks[topic] = tasks[-keep:]
            return task

    def start(self, topic: str, work: Callable[[OnProgress], object], key: object = None, keep: int = 1) -> None:
        """For a button: again if it has ended, but never twice at once."""
        with self._lock:
            if (earlier := self.find(topic, key)) and earlier.ended():
                self.forget(topic, key)
            self.ensure(topic, work, key, keep)

    def forget(self, topic: str, key: object = ...) -> None:
        """Cancel the task for this key, or else all of the topic's."""
        with self._lock:
            for task in [task for task in self._tasks[topic] if key is ... or task.key == key]:
                task.cancel()
                self._tasks[topic].remove(task)


of_app = Registry()
"""For work that a reload or a second tab should find still going."""
