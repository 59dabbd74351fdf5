"""The sentences that the text vectors stand for. SigLIP 2 was trained on lower case."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from ..networks.published import SIGLIP
from .aircraft import aircraft_types

OTHER_THINGS_FILE = Path(__file__).with_name("other_things.txt")

# A type's vector is the mean over these. Any one of them alone names fewer photos rightly.
TEMPLATES = (
    "a photo of a {full_name}, a {role}.",
    "a photo of a {origin} {full_name} {role}.",
    "{full_name} {role}",
    "a cropped photo of the {full_name}, a type of aircraft.",
    "{full_name} - wikipedia",
    "a {full_name} {role} at an air show.",
    "a photo of a {full_name}, a {role} with {looks}.",
    "{origin} {name} {role} with {looks}",
)


def type_prompts() -> list[list[str]]:
    return [
        [template.format(full_name=aircraft.full_name, **asdict(aircraft)).lower() for template in TEMPLATES]
        for aircraft in aircraft_types()
    ]


def other_prompts() -> list[str]:
    """Things that are not aircraft. A photo that is closer to one of these than to any type is unfamiliar."""
    return [f"a photo of {thing}." for thing in OTHER_THINGS_FILE.read_text(encoding="utf-8").lower().splitlines()]


def digest() -> str:
    """Of everything that the vectors are made from."""
    return hashlib.sha256(json.dumps([SIGLIP.revision, type_prompts(), other_prompts()]).encode()).hexdigest()
