"""Pictures that lie beside a dataset's photos and are none of them: masks, previews, documentation, a second copy.

Names only propose, since "mask" is a class in some datasets. A few of the pictures themselves decide.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from statistics import median

import numpy as np
from PIL import Image, ImageFilter

from ...media import photos
from ...media.files import File, FileError
from ...media.listing import Entry
from .index import stem
from .parts import part_among_words

MASK_WORDS = re.compile(r"mask|seg|trimap|annot|label|alpha|matte|(?<![a-z])gt(?![a-z])|ground.?truth", re.IGNORECASE)
AFFIX = re.compile(
    r"[ ._-](masks?|seg|segmentation|gt|labels?|alpha|thumb|thumbnail|preview|small|\d+x\d+)$|^(mask|thumb|tn)[_-]",
    re.IGNORECASE,
)
DOCS = re.compile(r"docs?|documentation|readme.*|assets|figures|figs|plots|previews?|thumbs|thumbnails", re.IGNORECASE)
LOSSLESS = (".png", ".gif", ".bmp", ".tif", ".tiff")
MOST = 0.8  # of a folder's pictures, that must have a counterpart
PROBES = 3
CROWD = 16  # pictures of one name that are compared
SKETCH = (48, 48)

MASK = "It is a mask for the photo of the same name."
PREVIEW = "It is a smaller version of the photo of the same name."
COPY = "It is in {}/, which holds a second copy of photos that are used."
DOCUMENTATION = "It is in {}/, which holds no class."

Found = Iterator[tuple[Entry, str]]


def extras(entries: Sequence[Entry]) -> dict[int, str]:
    """The reason to set each aside, by the id of its entry."""
    found: dict[int, str] = {}
    for find in (_second_copies, _derived, _documentation):
        found |= {id(entry): reason for entry, reason in find([entry for entry in entries if id(entry) not in found])}
    return found


def _second_copies(entries: Sequence[Entry]) -> Found:
    """In a folder that holds copies of all that is in two or more others. A part of a split that does so leaks."""
    alike = defaultdict(list)
    for entry in entries:
        alike[posixpath.basename(entry.file.name), entry.size].append(entry)
    groups = [group for group in alike.values() if 1 < len(group) <= CROWD]
    sizes = Counter(_folder(entry) for entry in entries) if groups else Counter()
    tried: set[str] = set()
    while holders := {name: pairs for name, pairs in _holders(groups, sizes).items() if name not in tried}:
        # Of two equal copies, the one with the longer name is the second.
        tried.add(holder := max(holders, key=lambda name: (len(holders[name]), len(name), name)))
        pairs = list({id(copy): (copy, original) for copy, original in holders[holder]}.values())
        if all(_same_bytes(copy.file, original.file) for copy, original in _spread(pairs)):
            copies = {id(copy) for copy, original in pairs if _same_bytes(copy.file, original.file)}
            yield from ((copy, COPY.format(holder)) for copy, _ in pairs if id(copy) in copies)
            groups = [rest for group in groups if len(rest := [e for e in group if id(e) not in copies]) > 1]
        elif len(tried) > CROWD:  # files of one size, such as BMPs, that are numbered alike
            return


def _holders(groups: list[list[Entry]], sizes: Counter[str]) -> dict[str, list[tuple[Entry, Entry]]]:
    pairs = defaultdict(list)
    for copy, original in (pair for group in groups for pair in permutations(group, 2)):
        steps = _folder(copy).split("/")
        for holder in ("/".join(steps[:depth]) for depth in range(1, len(steps) + 1)):
            if holder and not original.file.name.startswith(f"{holder}/"):
                pairs[holder].append((copy, original))
    holders = {}
    for holder, some in pairs.items():
        held = Counter(map(_folder, {id(original): original for _, original in some}.values()))
        whole = [folder for folder, count in held.items() if count >= MOST * sizes[folder]]
        # A class that is in two backups holds all of two folders, but they are of one name.
        if len(set(map(posixpath.basename, whole))) > 1 and not part_among_words(posixpath.basename(holder))[0]:
            holders[holder] = some
    return holders


def _derived(entries: Sequence[Entry]) -> Found:
    """Masks and previews: families of pictures, each of which has a photo of the same name in another family."""
    families, by_stem = defaultdict(list), defaultdict(list)
    for entry in entries:
        name = stem(entry.file.name)
        affix = found[0].lower() if (found := AFFIX.search(name)) else ""
        base = (AFFIX.sub("", name) if affix else name).lower()
        families[family := (_folder(entry), affix, entry.file.suffix in LOSSLESS)].append((entry, base))
        by_stem[base].append((entry, family))
    for family, members in families.items():
        twinned = [(entry, base) for entry, base in members if len(by_stem[base]) > 1]
        if len(twinned) < MOST * len(members):
            continue
        first, base = twinned[0]
        is_named = bool(MASK_WORDS.search(family[0] + family[1])) or (family[2] and not base.isdecimal())
        others = sorted(by_stem[base], key=lambda other: _agreement(other[0], first), reverse=True)
        for other in [other for _, other in others if other != family][:PROBES]:
            pairs = [(e, twin) for e, base in twinned for twin, home in by_stem[base][:2000] if home == other][:PROBES]
            kinds = (_kind(entry.file, twin.file, is_named) for entry, twin in pairs)
            if (kind := next(kinds)) and [kind, *kinds].count(kind) > len(pairs) / 2:
                yield from ((entry, kind) for entry, _ in twinned)
                break


def _kind(picture: File, photo: File, may_be_mask: bool) -> str:
    try:
        if not may_be_mask and photos.pixel_count(picture) >= photos.pixel_count(photo):
            return ""
        ours, theirs = (photos.decode(file, 256) for file in (picture, photo))
    except FileError:
        return ""
    (width, height), (other_width, other_height) = ours.size, theirs.size
    if abs(width * other_height / (height * other_width) - 1) < 0.03 and may_be_mask:
        flat, other_flat = _flatness(ours.image), _flatness(theirs.image)
        if flat > 0.9 and other_flat < flat - 0.2 and not _is_line_drawing(ours.image):
            return MASK
    sketches = [
        np.asarray(one.image.resize(SKETCH, Image.Resampling.BOX), float).reshape(-1, 3) for one in (ours, theirs)
    ]
    # Against the contrast, so that two plain skies are not taken for one.
    gaps, contrast = np.abs(sketches[0] - sketches[1]), min(sketch.std(axis=0).mean() for sketch in sketches)
    is_same = gaps.mean() < 0.2 * contrast and gaps.max() < 2 * contrast
    return PREVIEW if is_same and width * height < 0.9 * other_width * other_height else ""


def _flatness(image: Image.Image) -> float:
    """The share of it that is in its six commonest colours, as JPEG may have shifted them."""
    colours = np.asarray(image.resize(SKETCH, Image.Resampling.NEAREST)).reshape(-1, 3) // 4
    return float(np.sort(np.unique(colours, axis=0, return_counts=True)[1])[-6:].sum() / len(colours))


def _is_line_drawing(image: Image.Image) -> bool:
    """Thin dark strokes on white, where a mask has solid regions."""
    grey = image.convert("L")
    ink, solid = (np.asarray(one) < 128 for one in (grey, grey.filter(ImageFilter.MaxFilter(5))))
    return bool(0 < ink.mean() < 0.5 and solid.sum() < 0.2 * ink.sum())


def _documentation(entries: Sequence[Entry]) -> Found:
    """Folders that are called so and are far smaller than those beside them, with few pictures or only charts."""
    sizes = Counter[tuple[str, ...]]()
    for folder, count in Counter(map(_folder, entries)).items():
        steps = tuple(folder.split("/"))
        sizes.update({steps[:depth]: count for depth in range(1, len(steps) + 1)})
    for path in (path for path in sizes if DOCS.fullmatch(path[-1])):
        beside = [size for other, size in sizes.items() if other[:-1] == path[:-1] and not DOCS.fullmatch(other[-1])]
        if beside and 2 * sizes[path] <= median(beside):
            inside = [entry for entry in entries if entry.file.name.startswith("/".join([*path, ""]))]
            if len(inside) <= PROBES or _lossless_share(inside) > 0.5 + _lossless_share(entries):
                yield from ((entry, DOCUMENTATION.format("/".join(path))) for entry in inside)


def _lossless_share(entries: Sequence[Entry]) -> float:
    return sum(entry.file.suffix in LOSSLESS for entry in entries) / len(entries)


def _agreement(one: Entry, other: Entry) -> tuple[int, int]:
    ours, theirs = (set(_folder(entry).split("/")) for entry in (one, other))
    return len(ours & theirs), -len(ours ^ theirs)


def _folder(entry: Entry) -> str:
    return entry.file.name.rpartition("/")[0]


def _spread(pairs: list[tuple[Entry, Entry]]) -> list[tuple[Entry, Entry]]:
    return pairs[:: len(pairs) // PROBES + 1]


def _same_bytes(one: File, other: File) -> bool:
    try:
        return one.read() == other.read()
    except FileError:
        return False
