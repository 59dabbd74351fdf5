"""The aircraft types, read from `aircraft.csv`. After editing that, run `scripts/make_text_vectors.py`."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CATALOGUE_FILE = Path(__file__).with_name("aircraft.csv")


@dataclass(frozen=True)
class AircraftType:
    code: str  # military types are spelled as in Kaggle's Military Aircraft Detection Dataset
    name: str  # clear without the maker: "F-16 Fighting Falcon", "Boeing 747"
    maker: str
    role: str
    group: str
    origin: str  # the maker's nationality today: "Swedish"
    rare: bool  # seldom photographed: a prototype, barely in service, or with hardly any left
    looks: str  # what to recognise it by: "elliptical wings"
    other_names: tuple[str, ...]  # only for matching users' class names

    @property
    def full_name(self) -> str:
        return self.name if self.name.startswith(self.maker) else f"{self.maker} {self.name}"


@cache
def aircraft_types() -> tuple[AircraftType, ...]:
    with CATALOGUE_FILE.open(encoding="utf-8", newline="") as file:
        return tuple(_from_row(**row) for row in csv.DictReader(file))


def _from_row(rare: str, other_names: str, **columns: str) -> AircraftType:
    return AircraftType(**columns, rare=rare == "yes", other_names=tuple(filter(None, other_names.split(";"))))
