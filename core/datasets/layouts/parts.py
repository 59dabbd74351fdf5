"""The parts of a split, and the names that people give them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

TRAIN, VALIDATION, TEST = PARTS = ("train", "validation", "test")
PART_SPELLINGS = {
    TRAIN: "train training entrenamiento entraînement entrainement treino treinamento addestramento",
    VALIDATION: "val valid validate validation dev eval validación validacion validação validacao validazione",
    TEST: "test testing tests prueba teste",
}
PART_FOLDERS = {
    f"{before}{spelling}{after}": part
    for part, spellings in PART_SPELLINGS.items()
    for spelling in spellings.split()
    for before in ("", "seg")
    for after in ("", "set", "data", "images", "dataset", "labels")
}
PART_WORDS = {"train": TRAIN, "training": TRAIN, "trainval": TRAIN, "test": TEST, "testing": TEST}
PART_WORDS |= dict.fromkeys(("val", "valid", "validation"), VALIDATION)


@lru_cache(maxsize=10_000)
def part_named(name: str) -> str:
    """The part of a split that a name stands for, or ""."""
    return PART_FOLDERS.get("".join(filter(str.isalpha, name.lower())), "")


@lru_cache(maxsize=10_000)
def part_among_words(name: str) -> tuple[str, str]:
    """The part that one word of a name such as "jets_train" stands for, and the rest of the name; or "" twice."""
    if part := part_named(name):
        return part, ""
    found = [word for word in re.finditer(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name) if word[0].lower() in PART_WORDS]
    if len(found) != 1:
        return "", ""
    return PART_WORDS[found[0][0].lower()], (name[: found[0].start()] + name[found[0].end() :]).strip(" _-.")


def counterparts(names: Iterable[str]) -> dict[str, str]:
    """Those of these names that differ from another only in the part that they name, as jets_train and jets_test do."""
    by_rest: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        if (found := part_among_words(name))[0]:
            by_rest[found[1].lower()][name] = found[0]
    return {n: part for some in by_rest.values() if {TRAIN} < set(some.values()) for n, part in some.items()}
