"""Numbers and names as a person would say them."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

MAX_NAME = 80  # characters, for a class or a model


def count(number: int, thing: str, plural: str = "") -> str:
    return f"{number:,} {thing if number == 1 else plural or thing + 's'}"


def listed(names: Iterable[str], most: int = 6) -> str:
    shown = list(names)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def size(byte_count: float) -> str:
    return f"{byte_count / 1e9:.1f} GB" if byte_count >= 1e9 else f"{byte_count / 1e6:.0f} MB"


def tidy(name: str) -> str:
    """Without what cannot be seen: control characters, odd or doubled spaces, and how accents are stored."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", name)).split())


def same_name(name: str) -> str:
    """Equal for two spellings of one name that differ only in that, or in letter case."""
    return tidy(unicodedata.normalize("NFKC", name)).casefold()


def commonest_spellings(counts: Counter[str]) -> dict[str, str]:
    """For each name, the commonest spelling of it."""
    commonest = {same_name(name): tidy(name) or name for name, _ in reversed(counts.most_common())}
    return {name: commonest[same_name(name)] for name in counts}


def natural_order(name: str) -> tuple[list[str | int], str]:
    """Sorts F4 before F15."""
    parts = re.split(r"([0-9]{1,18})", same_name(name))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """With a number after it, if need be."""
    used = set(map(same_name, taken))
    names = (wanted if number == 1 else f"{wanted} {number}" for number in itertools.count(1))
    return next(name for name in names if same_name(name) not in used)
