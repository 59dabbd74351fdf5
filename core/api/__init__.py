"""The Python API, which a program knows as `planespotter`. The command line is a client of it."""

from ..errors import UserError
from .model import Model, Report, load
from .training import train

__all__ = ["Model", "Report", "UserError", "load", "train"]
