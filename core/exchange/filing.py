"""Save answers beside copies of the photos, or as keywords. No existing file is ever changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from xml.sax.saxutils import escape

from .. import words
from ..errors import UserError
from ..media.files import File, FileError, safe_name
from ..progress import OnProgress
from ..recognition.answer import Verdict
from ..recognition.identification import Identification
from ..reports.answers import Really
from ..storage import workspace

UNSURE, UNFAMILIAR = "Unsure", "Unfamiliar"
SIDECAR = """<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="Planespotter">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
   <dc:subject><rdf:Bag>{}</rdf:Bag></dc:subject>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
"""


@dataclass(frozen=True)
class Filed:
    file: File
    folders: list[str]
    keywords: list[str]


def save_copies(identification: Identification, really: Really, target: Path, on_progress: OnProgress) -> str:
    """A folder per class. Doubtful answers go under Unsure, so that they never pass for certain ones."""
    written = present = unread = 0
    for one in _filed(identification, really, target, on_progress):
        try:
            content = one.file.read()
        except FileError:
            unread += 1
            continue
        first = target.joinpath(*map(safe_name, [*one.folders, PurePosixPath(one.file.name).name]))
        paths = (first if number == 1 else first.with_stem(f"{first.stem} ({number})") for number in count(1))
        path = next(path for path in paths if not path.exists() or (path.is_file() and path.read_bytes() == content))
        present, written = present + path.exists(), written + _create(path, content)
    extra = f" {present:,} were there already." * bool(present) + f" {unread:,} could not be read." * bool(unread)
    return f"Copied {words.count(written, 'photo')} to {target}.{extra}"


def save_sidecars(identification: Identification, really: Really, target: Path, on_progress: OnProgress) -> str:
    """An XMP file for each photo, at the place in `target` that the photo has in its own folder."""
    written = present = 0
    for one in _filed(identification, really, target, on_progress):
        path = target.joinpath(*map(safe_name, one.file.name.split("/"))).with_suffix(".xmp")
        items = "".join(f"<rdf:li>{escape(''.join(filter(str.isprintable, word)))}</rdf:li>" for word in one.keywords)
        present, written = present + path.exists(), written + _create(path, SIDECAR.format(items).encode())
    extra = f" {present:,} existed already and were left as they are; choose an empty folder to get those too."
    return f"Wrote {words.count(written, 'keyword file')} to {target}.{extra * bool(present)}"


def _filed(identification: Identification, really: Really, target: Path, on_progress: OnProgress) -> Iterator[Filed]:
    if not target.is_dir():
        raise UserError(f"{target} is not a folder. Choose a folder to save in.")
    for done, (entry, answer) in enumerate(zip(identification.entries, identification.answers, strict=True)):
        on_progress("Saving", done, len(identification.entries))
        if not answer or not (guess := answer.guess):
            continue
        guesses = enumerate([one.guess for one in answer.aircraft] or [guess])
        names = {n: one.predicted for n, one in guesses if one.verdict == Verdict.SURE} | dict(really.get(done, {}))
        others = [name for n, name in sorted(names.items()) if n and name]
        if certain := names.get(0):
            yield Filed(entry.file, [certain], list(dict.fromkeys([certain, *others])))
        elif certain is None and guess.verdict == Verdict.UNSURE:
            yield Filed(entry.file, [UNSURE, guess.predicted], [UNSURE, f"{guess.predicted}?", *dict.fromkeys(others)])
        else:
            yield Filed(entry.file, [UNFAMILIAR], [UNFAMILIAR, *dict.fromkeys(others)])


def _create(path: Path, content: bytes) -> bool:
    if path.exists():
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with workspace.atomic(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise UserError(
            f"Nothing more can be written to {path.parent}: {error.strerror}. Choose another folder."
        ) from error
    return True
