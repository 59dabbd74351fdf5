"""A reading is one way to tell which photo shows which class. Each reader proposes those that it can see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

from ... import words
from ...media import photos
from ...media.files import File
from ...media.listing import Entry
from ..reasons import Reason
from .index import PhotoIndex
from .parts import TEST, TRAIN, VALIDATION

NO_CLASS = frozenset({"", "unlabeled", "unlabelled", "unsorted"})  # what tools call photos that have none


class Trust(float, Enum):
    """How much a labelled photo counts for, by what its label comes from."""

    LABELS = 1.0  # a file that says that it holds the classes
    FOLDERS = 0.5  # so labels outrank class folders once they cover over half of the photos
    LIKELY = 0.35  # another level of folders, another column, a list of names and labels
    NAMES = 0.27
    NUMBERS = 0.22  # a list whose labels are only numbers
    DOUBTFUL = 0.15  # never used without asking
    ONE_CLASS = 0.1
    OFFERED = 0.0  # used only if the user chooses it


@dataclass(frozen=True)
class Outline:
    """A box as it was written down, in a frame of the size that its author saw (None: the photo's own pixels)."""

    corners: tuple[float, float, float, float]
    frame: tuple[float, float] | None = None

    def on(self, width: int, height: int) -> photos.Box | None:
        """The box in a photo of this size, if it makes sense there."""
        across, down = self.frame or (width, height)
        if across != down and (across > down) != (width > height) and abs(across / down - height / width) < 0.01:
            return None  # drawn on the photo lying on its side
        left, right = (round(min(max(x * width / across, 0), width)) for x in self.corners[::2])
        top, bottom = (round(min(max(y * height / down, 0), height)) for y in self.corners[1::2])
        return (left, top, right, bottom) if right - left > 1 and bottom - top > 1 else None


@dataclass(frozen=True)
class Labelled:
    entry: Entry
    label: str
    given: str = ""  # the part of the split that it came in, if any
    outline: Outline | None = None


@dataclass(eq=False)
class Reading:
    key: str  # what --reading takes
    origin: str  # follows "3 classes, from"
    trust: Trust
    examples: list[Labelled]
    label_files: list[File] = field(default_factory=list)
    reason: Reason = Reason.NOT_IN_LABELS  # why the other photos have no class
    set_aside: list[tuple[File, str]] = field(default_factory=list)  # files that it explains without using them
    backgrounds: int = 0  # photos that are labelled as showing nothing
    notes: list[str] = field(default_factory=list)
    fault: str = ""  # why it cannot be used, although it is there
    takes_extras: bool = False  # even what looks like masks, previews or a second copy
    part_files: list[File] = field(default_factory=list)  # lists that give its split, and no classes

    def __post_init__(self) -> None:
        nameless = {label for label in {one.label for one in self.examples} if words.same_name(label) in NO_CLASS}
        self.examples = [example for example in self.examples if example.label not in nameless]
        given = {example.given for example in self.examples}
        if given and not given & {"", TRAIN}:  # a test part alone is all that there is to learn from
            self.examples = [replace(example, given="") for example in self.examples]
        if len(self.classes) == 1:
            self.trust = Trust.ONE_CLASS if self.label_files else Trust.OFFERED

    @cached_property
    def classes(self) -> dict[str, int]:
        counts = Counter(example.label for example in self.examples)
        spellings, merged = words.commonest_spellings(counts), Counter[str]()
        for label, count in counts.items():
            merged[spellings[label]] += count
        return {name: merged[name] for name in sorted(merged, key=words.natural_order)}

    @cached_property
    def labels(self) -> dict[int, str]:
        """By the id of each photo's entry. Of several boxes, the last."""
        return {id(example.entry): example.label for example in self.examples}

    @property
    def description(self) -> str:
        if not self.examples:
            return "No classes yet: a pile of photos to sort"
        boxes = ", with each box as one example" * any(example.outline for example in self.examples)
        given = [part for part in (VALIDATION, TEST) if any(example.given == part for example in self.examples)]
        parts = f", with the given {words.listed(given)} part{'s' * (len(given) > 1)}" * bool(given)
        return f"{words.count(len(self.classes), 'class', 'classes')}, from {self.origin}{boxes}{parts}"


@dataclass
class Material:
    """What readers work from, and where they say what is wrong with a label file."""

    photos: list[Entry]
    others: list[File]
    wanted: str = ""  # the key of the reading that the user chose
    problems: dict[str, str] = field(default_factory=dict)  # by the file's name
    headings: list[str] = field(default_factory=list)  # of the columns of its tables

    @cached_property
    def index(self) -> PhotoIndex:
        return PhotoIndex(self.photos)

    def files(self, *suffixes: str) -> list[File]:
        return [file for file in self.others if file.suffix in suffixes]


def files_named(files: Sequence[File]) -> str:
    return words.listed(file.name for file in files) if len(files) <= 3 else f"{len(files):,} files"


def row_notes(bad: Sequence[str], missing: Sequence[str] = ()) -> list[str]:
    """`bad` says what is wrong with each row that was left out, and `missing` has names that match no one photo."""
    notes = [f"Left out {words.count(len(bad), 'label')} that could not be read: {words.listed(bad, 4)}."] * bool(bad)
    lost = f"The labels name photos that are missing, or that share a name: {words.listed(dict.fromkeys(missing))}."
    return notes + [lost] * bool(missing)
