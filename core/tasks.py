"""Work in a thread of the app's own process, which a page can watch without waiting for it."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from core.errors import UserError, explain
from core.progress import OnProgress

Result = TypeVar("Result")


class _Cancelled(Exception):
    pass


class Task(Generic[Result]):
    """Starts at once. Cancelling takes effect the next time that the work reports progress."""

    def __init__(self, work: Callable[[OnProgress], Result]) -> None:
        self.progress: tuple[str, float, float] = ("Starting", 0, 0)
        self._result: list[Result] = []
        self.failure: Exception | None = None
        self._cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def error(self) -> str:
        return explain(self.failure) if self.failure else ""

    def ended(self, within: float | None = 0) -> bool:
        self._thread.join(within)
        return not self._thread.is_alive()

    def result(self) -> Result:
        self._thread.join()
        if self.failure:
            raise self.failure
        return self._result[0]

    def cancel(self) -> None:
        self._cancelled = True

    def _run(self, work: Callable[[OnProgress], Result]) -> None:
        try:
            self._result.append(work(self._report))
        except _Cancelled:
            self.failure = UserError("Stopped.")
        except Exception as error:
            self.failure = error

    def _report(self, message: str, done: float, total: float) -> None:
        if self._cancelled:
            raise _Cancelled
        self.progress = (message, done, total)
