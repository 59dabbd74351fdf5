"""Guest mode's pages, while the room changes under them."""

import shutil

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.guests import room as rooms
from core.media.files import File
from core.models import library, ready_made
from pages.parts.shared import visitor
from tests.support.pictures import encoded, scene


@pytest.fixture
def room(model, monkeypatch):
    """It offers the model of colours, which has a twin."""
    shutil.copytree(library.folder(model.card.id), library.folder("twin"))
    library.rename("twin", "twin")
    opened = rooms.Room("http://room.invalid:8501")
    people = {"guest": opened.admit(opened.guest_key), "presenter": opened.admit(opened.presenter_key)}
    monkeypatch.setattr(visitor, "here", lambda: (opened, people[st.session_state["who"]]))
    monkeypatch.setattr(rooms.readiness, "make_ready", lambda networks, on_progress: None)
    monkeypatch.setattr(st, "page_link", lambda page, **style: None)  # AppTest looks for pages beside its own script
    opened.offer(model, find=False)
    opened.preparing.result()
    return opened


def tab(who):
    """Their first page: Invite for the presenter, Identify for a guest."""
    test = AppTest.from_string("import app; app.for_guests()", default_timeout=60)
    test.session_state["who"] = who
    assert not test.run().exception
    return test


def test_an_old_invite_tab_follows_the_presenters_choice(room):
    old, new = tab("presenter"), tab("presenter")
    new.selectbox[0].select("twin").run()
    assert old.run().selectbox[0].value == room.chosen.model.card.id == "twin"
    old.selectbox[0].select(ready_made.ID).run()
    old.multiselect[1].select("F16").run().multiselect[1].select("F22").run().toggle[0].set_value(False).run()
    assert new.run().multiselect[1].value == room.chosen.model.card.classes == ["F16", "F22"]
    assert not new.toggle[0].value and not room.chosen.find


def test_only_the_presenter_replaces_a_deleted_model_and_old_answers_keep_its_name(room, model):
    room.send(room.guests()[0], File("red.jpg", encoded(scene(900))))
    room.answer_next()
    invite, guest = tab("presenter"), tab("guest")
    assert not any("earlier model" in caption.value for caption in guest.caption)
    library.delete(model.card.id)
    assert "“colours” was deleted" in invite.run().warning[0].value
    assert (invite.selectbox[0].value, room.chosen) == (None, None)
    assert "choose another model" in guest.run().info[0].value
    assert not invite.selectbox[0].select("twin").run().warning
    room.preparing.result()
    assert any("**twin** knows" in text.value for text in guest.run().markdown)
    assert any("earlier model, “colours”" in caption.value for caption in guest.caption)
