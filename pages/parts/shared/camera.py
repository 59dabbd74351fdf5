"""The browser's camera."""

from pathlib import Path
from typing import Any

from pages.parts.shared.component import mount


def camera_view(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    mount(Path(__file__).with_suffix(".js"), key=key, data=data, **callbacks)
