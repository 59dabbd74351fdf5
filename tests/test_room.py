"""Guest mode without a browser: the queue, the limits, the gate and the address."""

import shutil
import socket
from types import SimpleNamespace

import pytest
from PIL import Image
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from core import cli
from core.cli import serve, show
from core.errors import UserError
from core.guests import address, gate, reply
from core.guests import room as limits
from core.guests.gate import Gate
from core.guests.room import Busy, Room
from core.media.files import File
from core.models import library
from core.storage import workspace
from tests.support.pictures import encoded, scene

RED, BLUE = File("red.jpg", encoded(scene(900))), File("blue.jpg", encoded(scene(901, (50, 60, 210))))


@pytest.fixture
def room():
    return Room("http://127.0.0.1:8501")


@pytest.fixture
def ready(room, model):
    room.offer(model, find=False)
    room.preparing.result()
    return room


@pytest.fixture
def client(room):
    async def inside(scope, receive, send):
        if scope["type"] == "websocket":
            await send({"type": "websocket.accept"})
            while (await receive())["type"] != "websocket.disconnect":
                pass
        else:
            await PlainTextResponse("inside")(scope, receive, send)

    return TestClient(Gate(inside, room))


def on_disk():
    return {file: file.stat().st_mtime_ns for top in (workspace.home(), workspace.cache()) for file in top.rglob("*")}


def test_guests_take_turns_get_their_own_answers_and_leave_nothing(ready):
    eager, modest, before = ready.admit(ready.guest_key), ready.admit(ready.guest_key), on_disk()
    for _ in range(3):
        ready.send(eager, RED)
    ready.send(modest, BLUE)
    assert ready.turns.ahead_of(modest) == 1
    ready.answer_next()
    ready.answer_next()
    assert (eager.waiting, modest.waiting) == (2, 0)
    ready.answer_next()
    ready.answer_next()
    assert [sent.reply.answer.guess.predicted for sent in (*eager.photos, *modest.photos)] == ["red"] * 3 + ["blue"]
    assert not any(sent.content for sent in (*eager.photos, *modest.photos))
    assert on_disk() == before


def test_photos_are_forgotten_once_their_guest_has_left(ready, monkeypatch):
    staying, leaving = ready.admit(ready.guest_key), ready.admit(ready.guest_key)
    ready.send(staying, RED)
    ready.send(leaving, BLUE)
    ready.forget_those_who_left()
    assert leaving.photos
    monkeypatch.setattr(limits, "FORGET_AFTER", 0)
    with ready.tab(staying):
        ready.forget_those_who_left()
    assert (len(staying.photos), leaving.photos, ready.turns.withdraw(leaving)) == (1, [], [])


def test_bad_photos_get_a_reason_and_failures_name_no_path(ready, monkeypatch):
    guest = ready.admit(ready.guest_key)
    ready.send(guest, File("page.jpg", b"<html>"))
    ready.send(guest, File("vast.png", encoded(Image.new("1", (8000, 7000)), "PNG")))
    ready.send(guest, RED)
    monkeypatch.setattr(reply, "answer_photo", lambda *_: (workspace.home() / "gone").read_bytes())
    for _ in range(3):
        ready.answer_next()
    failed, vast, page = (sent.reply.answer.error for sent in guest.photos)
    assert failed == limits.FAILED and "52 megapixels" in vast and "web page" in page


def test_guests_keep_the_last_model_when_the_next_cannot_be_made_ready(ready, model, monkeypatch):
    def offline(networks, on_progress):
        raise UserError("No network.")

    monkeypatch.setattr(limits.readiness, "make_ready", offline)
    ready.offer(model, find=True)
    assert ready.preparing.ended(within=None) and ready.preparing.error == "No network."
    assert not ready.offered.find


def test_a_rename_reaches_the_room_and_its_answers_stay_current(ready, model):
    ready.send(guest := ready.admit(ready.guest_key), RED)
    ready.answer_next()
    library.rename(model.card.id, "Paint")
    ready.follow_library()
    assert ready.offered is ready.chosen and ready.offered.model.card.name == "Paint"
    assert ready.offered.is_behind(guest.photos[0].reply)


def test_photos_wait_for_the_presenter_when_the_model_is_deleted(ready, model):
    shutil.copytree(library.folder(model.card.id), library.folder("twin"))
    ready.send(guest := ready.admit(ready.guest_key), RED)
    ready.answer_next()
    library.delete(model.card.id)
    ready.follow_library()
    ready.send(guest, BLUE)
    ready.answer_next()
    assert (ready.chosen, ready.offered, ready.withdrawn, guest.waiting) == (None, None, "colours", 1)
    ready.offer(library.load("twin"), find=False)
    ready.preparing.result()
    ready.answer_next()
    assert [ready.offered.is_behind(sent.reply) for sent in guest.photos] == [True, False]
    assert not ready.withdrawn


def test_a_full_room_takes_a_guest_only_in_place_of_one_who_left(room, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GUESTS", 1)
    first = room.admit(room.guest_key)
    with pytest.raises(Busy):
        room.admit(room.guest_key)
    presenter = room.admit(room.presenter_key)
    monkeypatch.setattr(limits, "FORGET_AFTER", 0)
    assert room.admit(room.guest_key)
    assert (room.guest(first.token), room.guest(presenter.token)) == (None, presenter)


def test_the_key_becomes_a_cookie_and_only_the_presenters_makes_a_presenter(room, client):
    for key in ("", "wrong", "é", room.guest_key[:-1], Room(room.url).guest_key):
        assert client.get("/", params={"key": key}).status_code == 403
    assert client.get("/", headers={"cookie": f"{room.cookie}={room.guest_key}"}).status_code == 403
    for key, roles in ((room.guest_key, [False]), (room.guest_key, [False]), (room.presenter_key, [False, True])):
        page = client.get("/", params={"key": key})
        assert (page.text, page.url.query) == ("inside", b"")
        assert [guest.is_presenter for guest in room.guests()] == roles


def test_the_server_enforces_the_upload_limits(room, client, monkeypatch):
    def post(content):
        return client.post("/photo?name=a.jpg", content=content)

    assert post(b"x").status_code == 403
    client.get("/", params={"key": room.guest_key})
    (guest,) = room.guests()
    assert post(bytes(limits.MAX_BYTES + 1)).text == limits.TOO_LARGE
    assert post(iter([b"of no stated length"])).status_code == 411
    assert client.put("/_stcore/upload_file/session/file", content=b"x").status_code == 403
    assert [post(b"x").status_code for _ in range(4)] == [204, 204, 204, 503]
    room.clear(guest)
    monkeypatch.setattr(limits, "MAX_WAITING_BYTES", 10)
    assert [post(bytes(6)).status_code for _ in range(2)] == [204, 503]
    while guest.count < limits.MAX_PHOTOS:
        room.clear(guest)
        assert post(bytes(10)).status_code == 204
    client.get("/", params={"key": room.guest_key})  # scanning again gives no new allowance
    assert (post(b"x").text, guest.count) == (limits.TOO_MANY, 30)


def test_a_connection_needs_the_key_and_tabs_are_limited(room, client, monkeypatch):
    with pytest.raises(WebSocketDisconnect), client.websocket_connect("/_stcore/stream"):
        pass
    assert client.get(gate.DOOR_PATH).text == gate.LAPSED
    client.get("/", params={"key": room.guest_key})
    monkeypatch.setattr(limits, "MAX_TABS", 1)
    assert client.get(gate.DOOR_PATH).text == ""
    with client.websocket_connect("/_stcore/stream"):
        assert room.guests()[0].tabs == 1
        assert client.get(gate.DOOR_PATH).text == limits.TOO_MANY_TABS
        with pytest.raises(WebSocketDisconnect), client.websocket_connect("/_stcore/stream"):
            pass


def adapters(monkeypatch, **addresses):
    links = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in addresses.items()}
    monkeypatch.setattr(address.psutil, "net_if_addrs", lambda: links)
    monkeypatch.setattr(address.psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "off") for n in links})


def test_the_link_carries_the_likeliest_local_address(monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", docker0="172.17.0.1", off="192.168.0.9", wlan0="10.0.0.7", eth0="11.1.1.1")
    assert show.addresses(None) == ("10.0.0.7", "10.0.0.7", ["172.17.0.1"])
    assert show.addresses("0.0.0.0")[:2] == ("0.0.0.0", "10.0.0.7")
    assert show.addresses("127.0.0.1") == ("127.0.0.1", "127.0.0.1", [])
    adapters(monkeypatch, lo="127.0.0.1")
    with pytest.raises(UserError, match="no local network"):
        show.addresses(None)


def test_a_wrong_host_or_port_is_one_sentence(capsys, monkeypatch):
    assert cli.main(["show", "--host", "my laptop"]) == 2
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli.main(["show", "--host", "127.0.0.1", "--port", str(taken.getsockname()[1])]) == 2
    monkeypatch.setattr(serve, "_can_listen", lambda address, port: False)
    assert cli.main(["show", "--host", "127.0.0.1"]) == 2
    said = capsys.readouterr().err.splitlines()
    assert len(said) == 3 and "such as" in said[0] and "in use" in said[1] and "not one of" in said[2]
