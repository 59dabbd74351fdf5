"""The room: its keys, its guests, the model that they use, and their photos waiting for an answer."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from .. import words
from ..background.tasks import Task
from ..background.threads import WORKERS
from ..errors import UserError
from ..media.files import File
from ..models import library, ready_made
from ..models.model import Model
from ..networks import readiness
from ..networks.published import DETR
from ..progress import OnProgress
from ..recognition.answer import Answer
from .reply import Reply, reply_to
from .turns import Turns

MAX_BYTES = 20_000_000  # of one photo
MAX_PHOTOS = 30  # from one guest, in all
MAX_WAITING = 3  # photos of one guest; their browser holds the rest back
MAX_WAITING_BYTES = 400_000_000  # of all guests
MAX_GUESTS = 200
MAX_TABS = 4
FORGET_AFTER = 300  # seconds away; a phone drops its connection while its camera is open
TOO_LARGE = f"It is over {words.size(MAX_BYTES)}. Send a smaller copy."
TOO_MANY = f"You have sent your {MAX_PHOTOS} photos. There is more to try under Learn."
TOO_MANY_TABS = f"Planespotter is already open in {MAX_TABS} of your tabs. Close one, and this page will come in."
FAILED = "Something went wrong. Try again, or tell the presenter."  # the real cause may name the presenter's files


class Busy(UserError):
    """The same request will work a little later."""


@dataclass(eq=False)
class Sent:
    name: str
    content: bytes  # emptied as soon as it is answered
    reply: Reply | None = None


@dataclass(eq=False)
class Guest:
    is_presenter: bool
    token: str = field(default_factory=secrets.token_urlsafe)
    photos: list[Sent] = field(default_factory=list)  # newest first
    count: int = 0  # of photos ever sent
    arriving: int = 0
    tabs: int = 0
    seen: float = field(default_factory=time.monotonic)

    @property
    def waiting(self) -> int:
        return sum(sent.reply is None for sent in self.photos)

    @property
    def may_open_tab(self) -> bool:
        return self.tabs < MAX_TABS


@dataclass(eq=False)
class Offer:
    """One choice by the presenter. It is the same offer after its model is renamed."""

    model: Model
    find: bool

    def is_behind(self, reply: Reply) -> bool:
        """Whether it was this model that answered. The ready-made one is another when it is narrowed."""
        return (reply.card.id, reply.card.classes) == (self.model.card.id, self.model.card.classes)


class Room:
    """Any thread may call it. Nothing that a guest does starts a job or writes a file."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.guest_key, self.presenter_key = secrets.token_urlsafe(16), secrets.token_urlsafe(16)
        self.cookie = f"planespotter-{url.rpartition(':')[2]}"  # browsers share cookies between ports
        self.chosen: Offer | None = None
        self.offered: Offer | None = None  # the last choice whose networks were ready
        self.withdrawn = ""  # the name of a chosen model that has gone, until the presenter chooses again
        self.preparing: Task[None] | None = None
        self.answered = 0
        self.turns: Turns[Sent] = Turns()
        self._guests: dict[str, Guest] = {}
        self._waiting_bytes = 0
        self._lock = threading.RLock()

    def link(self, key: str) -> str:
        return f"{self.url}/?key={key}"

    def offer(self, model: Model, find: bool) -> Offer:
        """Guests keep the model before until this one is ready."""
        chosen = Offer(model, find)

        def prepare(on_progress: OnProgress) -> None:
            readiness.make_ready([*model.extractors, *[DETR] * find], on_progress)
            with self._lock:
                if self.chosen is chosen:
                    self.offered = chosen

        with self._lock:
            self.chosen, self.withdrawn, self.preparing = chosen, "", Task(prepare)
        return chosen

    def follow_library(self) -> None:
        """Models are renamed and deleted in another process. Only the presenter replaces one that has gone."""
        for offer in {self.offered, self.chosen}:
            if offer and offer.model.card.id != ready_made.ID:
                try:
                    offer.model = library.load(offer.model.card.id)
                except UserError:
                    self._withdraw(offer)

    def guests(self) -> list[Guest]:
        with self._lock:
            return list(self._guests.values())

    def guest(self, token: str | None) -> Guest | None:
        return self._guests.get(token or "")

    def admit(self, key: str, known: Guest | None = None) -> Guest | None:
        """None for a wrong key. Someone who is `known` stays who they are, unless they now bring the presenter's."""
        is_presenter = secrets.compare_digest(key.encode(), self.presenter_key.encode())
        if not is_presenter and not secrets.compare_digest(key.encode(), self.guest_key.encode()):
            return None
        if known and (known.is_presenter or not is_presenter):
            return known
        with self._lock:
            if len(self._guests) >= MAX_GUESTS and not is_presenter:
                gone = [guest for guest in self._guests.values() if _has_left(guest) and not guest.is_presenter]
                if not gone:
                    raise Busy("The room is full. Try again in a few minutes.")
                self.clear(self._guests.pop(gone[0].token))
            guest = Guest(is_presenter)
            self._guests[guest.token] = guest
            return guest

    @contextmanager
    def tab(self, guest: Guest) -> Iterator[None]:
        """For as long as one of their pages is connected."""
        with self._lock:
            if not guest.may_open_tab:
                raise Busy(TOO_MANY_TABS)
            guest.tabs += 1
        try:
            yield
        finally:
            with self._lock:
                guest.tabs, guest.seen = guest.tabs - 1, time.monotonic()

    @contextmanager
    def receiving(self, guest: Guest, name: str, size: int) -> Iterator[Sent]:
        """Hold a place for a photo before any of it is read. Fill in its content, and it joins the queue."""
        with self._lock:
            if size > MAX_BYTES:
                raise UserError(TOO_LARGE)
            if guest.count + guest.arriving >= MAX_PHOTOS:
                raise UserError(TOO_MANY)
            if guest.waiting + guest.arriving >= MAX_WAITING or self._waiting_bytes + size > MAX_WAITING_BYTES:
                raise Busy("Other photos are waiting. Try again in a moment.")
            guest.arriving += 1
            self._waiting_bytes += size
        try:
            yield (sent := Sent(words.tidy(name)[-words.MAX_NAME :] or "Photo", b""))
            with self._lock:
                guest.photos, guest.count, guest.seen = [sent, *guest.photos], guest.count + 1, time.monotonic()
                self._waiting_bytes += len(sent.content)
                self.turns.put(guest, sent)
        finally:
            with self._lock:
                guest.arriving -= 1
                self._waiting_bytes -= size

    def send(self, guest: Guest, file: File) -> None:
        content = file.read()
        with self.receiving(guest, file.name, len(content)) as sent:
            sent.content = content

    def clear(self, guest: Guest) -> None:
        with self._lock:
            guest.photos = []
            for sent in self.turns.withdraw(guest):
                self._release(sent)

    def forget_those_who_left(self) -> None:
        for guest in filter(_has_left, self.guests()):
            self.clear(guest)

    def answer_next(self, patience: float = 0) -> None:
        if not (offer := self.offered):
            time.sleep(patience)
        elif sent := self.turns.take(patience):
            offer = self.offered or offer  # it may have changed during the wait
            try:
                reply = reply_to(File(sent.name, sent.content), offer.model, offer.find)
            except Exception:
                logging.getLogger(__name__).exception("A guest's photo could not be answered")
                reply = Reply(offer.model.card, Answer(None, FAILED))
            with self._lock:
                self._release(sent)
                sent.reply, self.answered = reply, self.answered + 1

    def open(self) -> None:
        """Make this the process's room, and answer photos until the process ends."""
        global _current
        _current = self

        def work() -> None:
            while True:
                self.follow_library()
                self.answer_next(patience=1)
                self.forget_those_who_left()

        for _ in range(WORKERS):
            threading.Thread(target=work, daemon=True).start()

    def _withdraw(self, offer: Offer) -> None:
        with self._lock:
            if self.offered is offer:
                self.offered = None
            if self.chosen is offer:
                self.chosen, self.withdrawn, self.preparing = self.offered, offer.model.card.name, None

    def _release(self, sent: Sent) -> None:
        self._waiting_bytes -= len(sent.content)
        sent.content = b""


_current: Room | None = None


def current() -> Room | None:
    """None in the ordinary app. One process never serves both."""
    return _current


def _has_left(guest: Guest) -> bool:
    return not guest.tabs and time.monotonic() - guest.seen >= FORGET_AFTER
