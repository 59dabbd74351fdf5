"""What a folder's files mean. Readers propose readings, `ranking` orders them, and `layout` accounts for every file."""

from .parts import PARTS, TEST, TRAIN, VALIDATION

__all__ = ["PARTS", "TEST", "TRAIN", "VALIDATION"]
