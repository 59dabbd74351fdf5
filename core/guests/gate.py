"""The way into the room. Every request passes here first, and guests' photos go no further."""

import asyncio

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ..errors import UserError
from .room import TOO_MANY_TABS, Busy, Guest, Room

PHOTO_PATH = "/photo"
DOOR_PATH = "/door"  # says why a tab cannot connect, or nothing if it can
UPLOAD_SECONDS = 120
# Streamlit's own uploads pass through a temporary file, and have no limit on their number.
CLOSED = ("/_stcore/upload_file", "/_stcore/metrics")
NOTICE = (
    '<!doctype html><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">'
    '<p style="font: 1.2rem system-ui; margin: 3rem 1.5rem">{}</p>'
)
NO_KEY = "Scan the code on the presenter's screen to come in."
LAPSED = "Your invitation has run out. Scan the code on the presenter's screen to come back in."


class Gate:
    """ASGI middleware. The link's key is swapped for a cookie of the guest's own, which every other request needs."""

    def __init__(self, app: ASGIApp, room: Room) -> None:
        self.app, self.room = app, room

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        guest = self.room.guest(HTTPConnection(scope).cookies.get(self.room.cookie))
        if scope["type"] == "websocket":
            return await self._connect(guest, scope, receive, send)
        handler = await self._handler(guest, Request(scope, receive))
        await handler(scope, receive, send)

    async def _connect(self, guest: Guest | None, scope: Scope, receive: Receive, send: Send) -> None:
        if not guest:
            return await WebSocketClose()(scope, receive, send)
        try:
            with self.room.tab(guest):
                await self.app(scope, receive, send)
        except Busy:
            await WebSocketClose()(scope, receive, send)

    async def _handler(self, guest: Guest | None, request: Request) -> ASGIApp:
        path = request.scope["path"]
        if "key" in request.query_params:
            return self._admit(request.query_params["key"], guest)
        if not guest:
            return PlainTextResponse(LAPSED, 403) if path == DOOR_PATH else HTMLResponse(NOTICE.format(NO_KEY), 403)
        if path == DOOR_PATH:
            return PlainTextResponse("" if guest.may_open_tab else TOO_MANY_TABS)
        if (request.method, path) == ("POST", PHOTO_PATH):
            return await self._take_photo(guest, request)
        if request.method not in ("GET", "HEAD") or path.startswith(CLOSED):
            return PlainTextResponse("Guests cannot do that.", 403)
        return self.app

    def _admit(self, key: str, known: Guest | None) -> Response:
        try:
            guest = self.room.admit(key, known)
        except Busy as full:
            return HTMLResponse(NOTICE.format(full), 503)
        if not guest:
            return HTMLResponse(NOTICE.format(NO_KEY), 403)
        response = RedirectResponse("/", 303)  # which takes the key out of an address bar that may be on a projector
        response.set_cookie(self.room.cookie, guest.token, httponly=True)
        return response

    async def _take_photo(self, guest: Guest, request: Request) -> Response:
        """The body is the file itself. The HTTP server holds it to the length that it declares."""
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or "transfer-encoding" in request.headers:
            return PlainTextResponse("The photo's size must be given.", 411)
        try:
            with self.room.receiving(guest, request.query_params.get("name", ""), int(length)) as sent:
                sent.content = await asyncio.wait_for(request.body(), UPLOAD_SECONDS)
        except UserError as refusal:
            return PlainTextResponse(str(refusal), 503 if isinstance(refusal, Busy) else 413)
        except (TimeoutError, ClientDisconnect):
            return PlainTextResponse("It did not arrive whole. Send it again.", 408)
        return Response(status_code=204)
