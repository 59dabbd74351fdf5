"""The real server: whom it answers, whom it contacts, and guest mode in Chromium."""

import re
import shutil
import socket
import subprocess
import sys

import httpx2
import psutil
import segno
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core.guests import gate, room
from core.models import library
from core.networks.published import DETR
from core.networks.runtime import converted_file
from core.storage import workspace
from tests.support.browser import ROOT
from tests.support.pictures import encoded, scene
from tests.support.show import open_show, phone, send

expect.set_options(timeout=60_000)
# The app, with every look-up and connection beyond this computer stopped and written down.
WATCHED = """
import sys
from core.cli import main

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if "127.0.0.1" not in repr(arguments[:1] if "get" in event else arguments[1:]):
            print(event, arguments, flush=True)
            raise OSError("stopped")

sys.addaudithook(watch)
main(sys.argv[1:])
"""
# Holds a place as a tab does, without the seconds that it takes to draw one.
ANOTHER_TAB = """() => new Promise((opened) => {
  (window.others ??= []).push(Object.assign(new WebSocket(`ws://${location.host}/_stcore/stream`), { onopen: opened }));
})"""


def on_disk():
    return {file: file.stat().st_mtime_ns for top in (workspace.home(), workspace.cache()) for file in top.rglob("*")}


def connects(url, origin):
    try:
        with connect(url, origin=origin, proxy=None):
            return True
    except InvalidStatus:
        return False


def test_the_ordinary_app_stays_on_loopback_and_contacts_nothing(monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "127.0.0.2")  # a setting meant for the user's other apps
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-c", WATCHED, "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Planespotter is at" in line for line in server.stderr)
            url, stream = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}/_stcore/stream"
            assert httpx2.get(url, trust_env=False).status_code == 200
            assert connects(stream, url) and not connects(stream, "http://another.invalid")
            links = psutil.Process(server.pid).net_connections()
            assert [link.laddr.ip for link in links if link.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
        finally:
            server.kill()
        assert "socket." not in server.stdout.read()


def test_a_room_of_two_guests_and_a_presenter(model, chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("PLANESPOTTER_CACHE", str(shutil.copytree(workspace.cache(), tmp_path / "cache")))
    converted_file(DETR).touch()  # or opening the room would download it; the model of colours never runs it
    library.rename(model.card.id, "Paint *pots*")
    with open_show() as show:
        ann, before = phone(chromium, show.guest_link), on_disk()
        drawing = ann.get_by_alt_text("A drawing of an aircraft").first.get_attribute("src").removeprefix(show.url)
        script = re.search(r'src="\.(/static/[^"]+)"', ann.request.get(show.url).text())[1]
        for path in ("/", "/learn", script, drawing, "/plotly.min.js", "/_stcore/health", "/_stcore/host-config"):
            assert httpx2.get(show.url + path, trust_env=False).status_code == 403
            assert ann.request.get(show.url + path).status == 200
        assert not connects(show.url.replace("http", "ws") + "/_stcore/stream", show.url)

        presenter = phone(chromium, show.presenter_link)
        presenter.set_viewport_size({"width": 1440, "height": 900})
        code = segno.make(show.guest_link, error="m").png_data_uri(scale=16)
        expect(presenter.locator(".qr-code")).to_have_attribute("src", code)
        assert "key" not in presenter.url
        presenter.get_by_role("combobox", name="Model").click()
        presenter.get_by_role("combobox", name="Model").fill("Paint")
        presenter.get_by_role("option", name="Paint *pots*").click()
        presenter.get_by_text("3 classes.").wait_for()

        bob = phone(chromium, show.guest_link)
        bob.get_by_text("Paint *pots* knows blue, green and red").wait_for()
        send(ann, [(f"ann_*{n}*<b>.jpg", encoded(scene(900 + n))) for n in range(5)])  # more than may wait at once
        send(bob, [("bob.jpg", encoded(scene(910, (50, 60, 210)))), ("page.jpg", b"<html>")])
        expect(ann.locator(".shares span:first-child")).to_have_text(["red"] * 5)
        expect(bob.locator(".shares span:first-child")).to_have_text(["blue"])
        bob.get_by_text("This is a web page").wait_for()
        expect(ann.get_by_test_id("stText")).to_have_text([f"ann_*{n}*<b>.jpg" for n in reversed(range(5))])
        expect(bob.get_by_test_id("stText")).to_have_text(["page.jpg", "bob.jpg"])
        expect(presenter.get_by_test_id("stMetricValue")).to_have_text(["2", "7", "0"])
        presenter.close()
        ann.get_by_role("button", name="Clear my photos").click()
        ann.get_by_text("No photo at hand?").wait_for()

        for page in ("train", "invite"):
            ann.goto(f"{show.url}/{page}")
            ann.get_by_text("No photo at hand?").wait_for()
            expect(ann.locator(".qr-code")).to_have_count(0)
        ann.close()
        bob.get_by_role("link", name="Learn how it sees").click()
        bob.get_by_role("button", name="Change the photo").click()
        expect(bob.get_by_role("combobox", name="Or choose one")).to_have_value("bob.jpg (1)")
        expect(bob.locator("input[type=file]")).to_have_count(0)
        bob.keyboard.press("Escape")
        for lesson, end in (
            ("8 The head", "Spitfire"),
            ("9 Learning", "The formula"),
            ("10 A real network", "differs"),
        ):
            bob.get_by_text(lesson, exact=True).click()
            bob.locator(f".st-key-lesson-{int(lesson[:2]) - 1}").get_by_text(end).first.wait_for()
            expect(bob.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
            assert not re.search("Paint|Your last run|Train a small|Download it|went wrong", bob.inner_text("body"))
        bob.get_by_text("the presenter has not got ready").wait_for()

        for _ in range(room.MAX_TABS - 1):
            bob.evaluate(ANOTHER_TAB)
        with bob.expect_popup() as fifth:
            bob.evaluate("void open('/')")
        notice = fifth.value.locator("#door-notice:visible")
        expect(notice).to_have_text(room.TOO_MANY_TABS)
        bob.evaluate("others.pop().close()")
        fifth.value.get_by_text("Paint *pots* knows").wait_for()
        expect(notice).to_have_count(0)
        assert on_disk() == before
        assert not psutil.Process(show.pid).children()
    with open_show(int(show.url.rpartition(":")[2])):
        expect(notice).to_have_text(gate.LAPSED)
    bob.close()
