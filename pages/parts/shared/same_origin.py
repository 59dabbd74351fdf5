"""Keep other web sites' pages from talking to the app."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class SameOrigin:
    """ASGI middleware. Streamlit refuses them too, but first asks an outside service for this computer's address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=list(scope.get("headers", [])))
        handler = self.app
        if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
            handler = WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse("Forbidden", 403)
        await handler(scope, receive, send)
