"""The practice set: drawings of ten aircraft types, made on the spot for someone who has no photos yet."""

from .pictures import TYPES, draw, write_set

__all__ = ["TYPES", "draw", "write_set"]
