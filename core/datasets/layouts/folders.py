"""A folder per class, perhaps under train/ and test/, perhaps under folders that only wrap those."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ... import words
from ...media.listing import Entry
from ..reasons import Reason
from .parts import PARTS, TRAIN, part_among_words, part_named
from .reading import NO_CLASS, Labelled, Material, Reading, Trust

CONTAINERS = re.compile(  # names that say only that there are photos inside
    r"images|jpegimages|dcim|camera roll|(photos|fotos?|foto's) (from|von|de|del|da|uit|van|från|fra) \d{4}"
    r"|(zdjęcia z|bilder fra|billeder fra|kuvat vuodelta|фото за) \d{4}.*|\d{4} ?(年の写真|年的照片|年的相片|년 사진)"
    r"|\d{3}(canon|eos\w\w|nikon|n[cdz]\w{3}|d\d{4}|msdcf|_fuji|olymp|_pana|apple|andro|gopro|media|pentx|leica|ricoh)",
)
WRAPPERS = frozenset({"data", "dataset", "datasets", "img", "imgs", "archive"})  # containers, if folders are inside
BATCHES = re.compile(  # names that more likely say when or how photos came than what they show
    r"(card|day|set|disk|roll|folder|fold|images|session|trip|(.*[\W_])?(batch|part|shard))[\W_]*\d+"
    r"|(batch|part)[\W_]+[a-z]|(19|20)\d\d([\W_]?\d\d){0,2}"
)
NO_ALBUMS = frozenset("trash bin archive archiv papierkorb corbeille papelera archivo cestino lixeira".split())
FEW_TOPS = 4

Tree = dict[tuple[str, ...], list[Entry]]  # photos, by the folders that lead to them
Branches = list[tuple[str, Tree]]  # trees whose top folders are classes, each with its part of the split


def by_folders(material: Material) -> Iterator[Reading]:
    tree: Tree = defaultdict(list)
    for entry in material.photos:
        tree[tuple(entry.file.name.split("/")[:-1])].append(entry)
    tree, above = _unwrapped(tree)
    tops = _children(tree)
    if "dataset" in tops and len(_children(tops.get("crop", {}))) > 1:
        yield _kaggle(tops["crop"], f"{above}crop/", material)
        return
    parts = _parts(tops)
    others = set().union(*(_names(below) for name, below in tops.items() if name not in parts))
    has_counterpart = any(
        part == TRAIN and len(_names(tops[name]) & others) > 1 and 2 * _size(tops[name]) > _size(tree)
        for name, part in parts.items()
    )
    is_split = {TRAIN} < set(parts.values()) or len(parts) == len(tops) or has_counterpart
    if parts:
        yield from _levels("folders" if is_split else "parts", _inside(tops, parts), above, Trust.FOLDERS, parts)
    if is_split:
        return
    nested = [name for name, below in tops.items() if len(_children(below)) > 1] if len(tops) <= FEW_TOPS else []
    is_unclear = len(nested) == len(tops) > 1 and _hold_the_same_classes(tops)
    if any(_is_nested(tops[name]) for name in parts if name in nested) and len(nested) < len(tops):
        trust = Trust.DOUBTFUL  # a class of locomotives is called "train" too, but is seldom the only one with folders
    elif any(_size(tops[name]) >= 0.8 * _size(tree) and _is_nested(tops[name]) for name in nested):
        trust = Trust.LIKELY  # or is that one the dataset, and the rest stray?
    else:
        trust = Trust.FOLDERS
    for reading in _levels("folders", [("", tree)], above, trust):
        yield replace(reading, trust=Trust.DOUBTFUL) if is_unclear else reading
    for name in (name for name in nested if name not in parts and len(nested) < len(tops)):
        yield _below(f"folders:{name}", tops[name], f"{above}{name}/", Trust.LIKELY)


def empty_classes(folders: Iterable[str], reading: Reading, files: Iterable[str]) -> list[str]:
    """Folders beside the reading's class folders that hold no file at all."""
    parents = {
        tuple(path[: path.index(label)])
        for folder, label in {(one.entry.file.name.rpartition("/")[0], one.label) for one in reading.examples}
        if label in (path := folder.split("/"))
    }
    filled = {
        words.same_name(name) for folder in {file.rpartition("/")[0] for file in files} for name in folder.split("/")
    }
    beside = {path[-1] for folder in folders if tuple((path := folder.split("/"))[:-1]) in parents}
    return sorted(name for name in beside if words.same_name(name) not in filled and not part_named(name))


def _kaggle(crops: Tree, above: str, material: Material) -> Reading:
    reading = _below("crop", crops, above, Trust.LABELS)
    outside = [
        file for file in (*(e.file for e in material.photos), *material.others) if not file.name.startswith(above)
    ]
    reading.set_aside = [(file, f"Only the cut-out aircraft in {above} are used.") for file in outside]
    reading.notes = ["This is the Kaggle layout: the cut-out aircraft in crop/ are used, not dataset/."]
    return reading


def _below(key: str, tree: Tree, above: str, trust: Trust) -> Reading:
    """The classes in one folder alone."""
    tree, further = _unwrapped(tree)
    parts = _parts(tops := _children(tree))
    branches = _inside(tops, parts) if len(parts) == len(tops) else [("", tree)]
    reading = next(_levels(key, branches, above + further, trust))
    reading.reason = Reason.OUTSIDE
    return reading


def _levels(key: str, branches: Branches, above: str, trust: Trust, parts: Iterable[str] = ()) -> Iterator[Reading]:
    """The top folders as classes, and if each of them has folders inside, those."""
    classes = [(part, name, below) for part, tree in branches for name, below in _children(tree).items()]
    sizes = {name: _size(below) for _, name, below in classes if not _is_container(name, below, above)}
    for _, name, below in classes:  # as beside "tables" and "text"
        if (
            name.lower() == "images"
            and len(sizes) > 1
            and not _children(below)
            and _size(below) <= 2 * max(sizes.values())
        ):
            sizes[name] = _size(below)
    classes = [(part, name, below) for part, name, below in classes if name in sizes]
    # The split may also lie below the classes, as in F16/train. One folder called "Test 2019" is no split.
    inner = [set(filter(None, map(part_named, _children(below)))) for _, _, below in classes]
    most_are_split = 2 * sum(map(bool, inner)) > len(classes)
    first, second = [], []
    for (part, name, below), kinds in zip(classes, inner, strict=True):
        for path, entries in below.items():
            given = part_named(path[0]) if path and not part and (most_are_split or len(kinds) > 1) else ""
            first += [Labelled(entry, name, part or given) for entry in entries]
            if (rest := path[bool(given) :]) and not _is_container(rest[0], {}, name):
                second += [Labelled(entry, rest[0], part or given) for entry in entries]
    places = [f"{above}{name}/" for name in sorted(parts, key=lambda name: PARTS.index(part_among_words(name)[0]))] or [
        above
    ] * bool(above)
    where = f" under {words.listed(places, 3)}" * bool(places)
    reason = Reason.OUTSIDE_THE_PARTS if parts else Reason.NO_CLASS_FOLDER
    yield Reading(key, f"the folder names{where}", _unless_batches(first, trust), first, reason=reason)
    if len(second) >= 0.9 * len(first) > 0:
        origin = f"the second level of folders{where}"
        yield Reading(f"sub{key}", origin, _unless_batches(second, Trust.LIKELY), second, reason=reason)


def _hold_the_same_classes(tops: dict[str, Tree]) -> bool:
    """As two downloads side by side do. But so do classes that each have a folder for each of several views."""
    shared = set.intersection(*map(_names, tops.values()))
    if all(BATCHES.fullmatch(words.same_name(name)) for name in tops):
        return False
    return sum(not part_named(name) and not BATCHES.fullmatch(name) for name in shared) > len(tops)


def _unless_batches(examples: Sequence[Labelled], trust: Trust) -> Trust:
    names = {example.label for example in examples}
    return Trust.DOUBTFUL if all(BATCHES.fullmatch(words.same_name(name)) for name in names) else trust


def _parts(tops: dict[str, Tree]) -> dict[str, str]:
    """Which folders are parts of a split. A name with other words in it, such as "steam train", needs a counterpart."""
    named = {name: found for name in tops if (found := part_among_words(name))[0]}
    paired = {
        name
        for pair in combinations(list(named)[:100], 2)
        if len(kinds := {named[name][0] for name in pair}) == 2
        and (TRAIN in kinds or not any(named[n][1] for n in pair))
        if len({words.same_name(named[name][1]) for name in pair}) == 1
        or set.intersection(*(_names(tops[n]) for n in pair))
        for name in pair
    }
    plain = {
        name: part for name, (part, rest) in named.items() if not rest and (name in paired or _children(tops[name]))
    }
    # Beside a plain train/, a train_old/ or train_augmented/ is something else.
    return plain | {name: part for name, (part, _) in named.items() if name in paired and part not in plain.values()}


def _inside(tops: dict[str, Tree], parts: dict[str, str]) -> Branches:
    """Each part without its wrappers, as in train/images/F16, or train/train/F16 after unzipping."""
    rests = {name: part_among_words(name)[1] for name in parts}
    taught = [name for name in parts if parts[name] == TRAIN]
    if (
        len({words.same_name(rests[n]) for n in taught}) > 1
        and len(set.intersection(*(_names(tops[n]) for n in taught))) < 2
    ):
        # As in cats_train and dogs_train.
        return [(parts[name], {(rests[name], *path): some for path, some in tops[name].items()}) for name in parts]
    classes = _names(_unwrapped(max((tops[name] for name in parts), key=_size), through_parts=True)[0])
    branches = [(part, _unwrapped(tops[name], classes, through_parts=True)[0]) for name, part in parts.items()]
    # In train/train/1.jpg, the inner folder is no class.
    return [(part, tree) for part, tree in branches if [part_among_words(name)[0] for name in _names(tree)] != [part]]


def _unwrapped(tree: Tree, classes: Iterable[str] = (), through_parts: bool = False) -> tuple[Tree, str]:
    """Step down through lone folders that have folders inside. Returns what is below them, and their path."""
    above = ""
    while len(children := _children(tree)) == 1:
        [(name, below)] = children.items()
        if not _children(below) or words.same_name(name) in classes or (part_named(name) and not through_parts):
            break
        tree, above = below, f"{above}{name}/"
    return tree, above


def _is_container(name: str, below: Tree, above: str) -> bool:
    name = words.same_name(name)
    on_a_card = above.lower().rstrip("/").endswith("dcim") and re.fullmatch(r"\d{3}\w{5}|camera|screenshots", name)
    in_takeout = name in NO_ALBUMS and re.search(r"google (ph|f)oto", above.lower())
    return bool(
        name in NO_CLASS
        or CONTAINERS.fullmatch(name)
        or on_a_card
        or in_takeout
        or (name in WRAPPERS and _is_nested(below))
    )


def _children(tree: Tree) -> dict[str, Tree]:
    children: dict[str, Tree] = defaultdict(dict)
    for path, entries in tree.items():
        if path:
            children[path[0]][path[1:]] = entries
    return dict(children)


def _names(tree: Tree) -> set[str]:
    return set(map(words.same_name, _children(tree)))


def _size(tree: Tree) -> int:
    return sum(map(len, tree.values()))


def _is_nested(tree: Tree) -> bool:
    """Whether nearly all of its photos are in folders of their own."""
    return len(tree.get((), ())) < 0.1 * _size(tree)
