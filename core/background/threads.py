"""Use every core on a stream of photos. Pillow and LiteRT release the interpreter lock, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import psutil

CORES = psutil.cpu_count(logical=False) or os.cpu_count() or 1
WORKERS = min(CORES, 4)  # each holds its own copy of a network's packed weights, so further cores join as threads

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """Like `map`, but only a few items ahead of the reader: memory stays flat and leaving early is quick."""
    pool = ThreadPoolExecutor(WORKERS)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 4 * WORKERS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
