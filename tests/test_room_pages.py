"""Guest mode's pages, while the room changes under them."""

import shutil
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.guests import room as rooms
from core.media.files import File
from core.models import library, ready_made
from pages.parts.shared import visitor
from tests.support.pictures import encoded, scene

PAGES = Path(__file__).parent.parent / "pages"


@pytest.fixture
def room(model, monkeypatch):
    """It offers the model of colours, which has a twin, and every tab is the presenter's."""
    shutil.copytree(library.folder(model.card.id), library.folder("twin"))
    library.rename("twin", "twin")
    opened = rooms.Room("http://room.invalid:8501")
    presenter = opened.admit(opened.presenter_key)
    monkeypatch.setattr(visitor, "here", lambda: (opened, presenter))
    monkeypatch.setattr(rooms.readiness, "make_ready", lambda networks, on_progress: None)
    opened.offer(model, find=False)
    opened.preparing.result()
    return opened


def tab(name):
    test = AppTest.from_string("import app; app.for_guests()", default_timeout=60)
    test.switch_page(str(PAGES / f"{name}.py")).run()
    assert not test.exception
    return test


def test_an_old_invite_tab_follows_the_presenters_choice(room):
    old, new = tab("invite"), tab("invite")
    new.selectbox[0].select("twin").run()
    assert old.run().selectbox[0].value == room.chosen.model.card.id == "twin"
    old.selectbox[0].select(ready_made.ID).run()
    old.multiselect[1].select("F16").run().multiselect[1].select("F22").run().toggle[0].set_value(False).run()
    assert new.run().multiselect[1].value == room.chosen.model.card.classes == ["F16", "F22"]
    assert not new.toggle[0].value and not room.chosen.find


def test_only_the_presenter_replaces_a_deleted_model_and_old_answers_keep_its_name(room, model):
    room.send(room.guests()[0], File("red.jpg", encoded(scene(900))))
    room.answer_next()
    invite, guest = tab("invite"), tab("guest")
    assert not any("earlier model" in caption.value for caption in guest.caption)
    library.delete(model.card.id)
    assert "“colours” was deleted" in invite.run().warning[0].value
    assert (invite.selectbox[0].value, room.chosen) == (None, None)
    assert "choose another model" in guest.run().info[0].value
    assert not invite.selectbox[0].select("twin").run().warning
    room.preparing.result()
    assert any("**twin** knows" in text.value for text in guest.run().markdown)
    assert any("earlier model, “colours”" in caption.value for caption in guest.caption)
