"""Where photos are dropped on a class.

Streamlit's uploader hands files over only when all have come, and gives up when it leaves the screen. So this one
sends each drop to a route of its own, with the class that it fell on.
"""

from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from core import words
from core.curation import arrivals
from core.datasets.dataset import Dataset
from core.errors import explain
from core.storage import workspace
from pages.parts.shared import work
from pages.parts.shared.component import ignore, mount
from pages.parts.shared.notices import plain


async def _receive(request: Request) -> PlainTextResponse:
    """Answers with whatever the user must be told."""
    try:
        ticket = request.query_params.get("ticket", "")
        with arrivals.arriving(ticket) as arrival, workspace.scratch() as folder, (folder / "drop").open("w+b") as body:
            async for chunk in request.stream():
                body.write(chunk)
            body.seek(0)
            await run_in_threadpool(arrival.add, body)
    except ClientDisconnect:
        pass
    except Exception as error:
        return PlainTextResponse(explain(error))
    return PlainTextResponse("")


ROUTE = Route("/class-drop", _receive, methods=["POST"])


def class_drop(root: Path, label: str) -> None:
    address = f"{ROUTE.path}?ticket={arrivals.ticket(arrivals.Target(root, label))}"
    # Drawing the page again can swallow a click, so a drop announces itself only if the page is not yet waiting.
    data = {"label": label, "address": address, "announce": not arrivals.under_way(root)}
    mount(Path(__file__).with_suffix(".js"), key="class-drop", data=data, on_moved_change=ignore)


def still_arriving(dataset: Dataset, shown: bool = False) -> bool:
    """Whether photos are on their way. If so, the page is drawn again when they have come."""
    if not (waiting := arrivals.under_way(root := dataset.root)) and dataset.is_behind():
        st.rerun()  # they came while the page was being drawn

    @st.fragment(run_every=work.REFRESH)
    def watch() -> None:
        now = arrivals.under_way(root)
        if now != waiting if shown else not set(waiting) <= set(now):
            st.rerun()
        if shown:
            st.markdown(f"Waiting for the photos that you dropped on {plain(words.listed(waiting))}…")

    if waiting:
        watch()
    return bool(waiting)
