"""A plain sentence for a guest whose page cannot connect. Streamlit would show nothing, or an error about CORS."""

from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.guests.gate import DOOR_PATH

STYLE = (
    "position: fixed; inset: 0; z-index: 2147483647; margin: 0; padding: 3rem 1.5rem; font: 1.2rem system-ui; "
    "color-scheme: light dark; background: Canvas; color: CanvasText"
)
SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
NOTICE = (
    f'<p id="door-notice" role="alert" data-door="{DOOR_PATH}" style="{STYLE}" hidden></p>'
    f'<script type="module">{SCRIPT}</script>'
).encode()
UNWANTED = (b"accept-encoding", b"if-none-match", b"if-modified-since")  # the page must come whole, as text


class DoorNotice:
    """ASGI middleware. It adds to the page itself, because a component arrives only once there is a connection."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "text/html" not in Headers(scope=scope).get("accept", ""):
            return await self.app(scope, receive, send)
        addition = b""

        async def send_with_notice(message: Message) -> None:
            nonlocal addition
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    addition, headers["cache-control"] = NOTICE, "no-store"
                    del headers["content-length"]
            elif addition and not message.get("more_body"):
                message["body"] = message.get("body", b"") + addition
            await send(message)

        wanted = [(name, value) for name, value in scope["headers"] if name not in UNWANTED]
        await self.app({**scope, "headers": wanted}, receive, send_with_notice)
