"""What the ready-made model knows: aircraft types, and SigLIP's text vectors for them. No photo went into either."""

from .aircraft import AircraftType, aircraft_types
from .matching import class_meant, match
from .vectors import SCALE, SURE, TextVectors, text_vectors

__all__ = ["SCALE", "SURE", "AircraftType", "TextVectors", "aircraft_types", "class_meant", "match", "text_vectors"]
