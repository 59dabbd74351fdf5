"""Typed values as JSON: stored files, job requests and events. msgspec checks them against their annotations.

The text itself goes through the standard library, which keeps a path that is not valid Unicode. msgspec's own
encoder and decoder refuse one.
"""

import json
from pathlib import Path
from typing import Any

import msgspec

from . import workspace

_REQUIRED = object()


def encode(value: object, indent: int | None = None) -> bytes:
    return json.dumps(msgspec.to_builtins(value, enc_hook=_plain), indent=indent).encode()


def decode(content: bytes, kind: Any) -> Any:
    """Raises a ValueError if it is not JSON, or not of that type."""
    return convert(json.loads(content), kind)


def convert(plain: object, kind: Any) -> Any:
    return msgspec.convert(plain, kind, dec_hook=lambda wanted, value: wanted(value))


def write(target: Path, value: object) -> None:
    with workspace.atomic(target) as draft:
        draft.write_bytes(encode(value, indent=1))


def read(source: Path, kind: Any, default: object = _REQUIRED) -> Any:
    """With a `default`, the file need not exist."""
    if default is not _REQUIRED and not source.exists():
        return default
    return decode(workspace.retry_if_locked(source.read_bytes), kind)


def _plain(value: Any) -> object:
    return str(value) if isinstance(value, Path) else value.item()  # or else it is one of NumPy's scalars
