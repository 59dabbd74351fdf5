"""Which aircraft type a user means by a folder's name, if any."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import combinations

from ..words import same_name
from .aircraft import AircraftType, aircraft_types

# Alone, these are likelier to be classes in a dataset of animals or weather. With their maker they are aircraft.
EVERYDAY_WORDS = frozenset("beluga bonanza citation hawk hurricane mosquito tigermoth typhoon".split())
VARIANT = re.compile(r"[a-z]{1,2}|\d+")  # as in F-16C, 747-400 and Spitfire Mk IX
MOST_WORDS = 16


def match(class_name: str) -> AircraftType | None:
    """The one type that the name spells out. Its other words must suit that type, so "vitamin B2" is no bomber."""
    words = _words(class_name)
    if len(words) > MOST_WORDS:
        return None
    found: list[tuple[AircraftType, range]] = []
    for span in sorted((range(*ends) for ends in combinations(range(len(words) + 1), 2)), key=len, reverse=True):
        spelling = "".join(words[span.start : span.stop])
        aircraft = None if spelling in EVERYDAY_WORDS else _spellings().get(spelling)
        if aircraft and not any(span.start in longer for _, longer in found):  # the F4 in F4U does not count
            found.append((aircraft, span))
    if len({aircraft for aircraft, _ in found}) != 1:
        return None
    aircraft, span = found[0]
    return aircraft if _suit(aircraft, words[: span.start], words[span.stop :]) else None


def class_meant(typed: str, classes: Sequence[str]) -> str | None:
    """The class that is only spelled differently, or is the same aircraft type by another of its plain names.

    A variant such as F-16C is not one of those, since the user may want it apart.
    """

    def aircraft(name: str) -> AircraftType | None:
        return _spellings().get("".join(_words(name)))

    def compact(name: str) -> str:
        return re.sub(r"(?<=[^\W\d_])[-_/ ](?=[^\W_])|(?<=\d)[-_/ ](?=[^\W\d_])", "", same_name(name))

    for key in (same_name, compact, aircraft):
        if (wanted := key(typed)) and len(found := [name for name in classes if key(name) == wanted]) == 1:
            return found[0]
    return None


def _suit(aircraft: AircraftType, before: list[str], after: list[str]) -> bool:
    makers = (other.maker for other in aircraft_types())  # any of them, because firms merge and types change hands
    known = set(_words(" ".join([aircraft.name, aircraft.role, *aircraft.other_names, *makers])))
    return known.issuperset(before) and all(word in known or VARIANT.fullmatch(word) for word in after)


@cache
def _spellings() -> dict[str, AircraftType]:
    """Every way to name a type, without spaces or punctuation."""
    spellings = {}
    for aircraft in aircraft_types():
        for name in (aircraft.code, aircraft.name, aircraft.full_name, *aircraft.other_names):
            spellings["".join(_words(name))] = aircraft
            if designation := re.match(r"\D+\d+\b", name):  # the "F/A-18" of "F/A-18 Hornet"
                spellings["".join(_words(designation[0]))] = aircraft
    return spellings


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())
