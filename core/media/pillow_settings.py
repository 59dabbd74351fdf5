"""Pillow's settings are global, and a program that uses this package has its own. So ours hold only while we decode."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PIL import Image

_lock, _restore, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def lenient(max_pixels: int) -> Iterator[None]:
    """The first thread to come in changes them, and the last to leave puts them back."""
    global _users
    with _lock:
        if not _users:
            _restore.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module="PIL")  # odd metadata is nothing that users can act on
            _restore.callback(setattr, Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
            Image.MAX_IMAGE_PIXELS = max_pixels
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _restore.close()
