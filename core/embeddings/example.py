"""What a network is shown: a photo or a box in one, perhaps augmented."""

from dataclasses import dataclass, field

import msgspec
import numpy as np
import pandas as pd
from PIL import Image

from ..media import photos
from ..media.files import File, FileError
from ..media.photos import Box
from ..networks.published import SIDE
from . import augmentation, pixel_cache


@dataclass(frozen=True)
class Example:
    source: File = field(compare=False)  # copies of a file are one example
    digest: str  # of the file's content when it was first read
    box: Box | None = None
    augmented: bool = False

    @property
    def id(self) -> str:
        """Stands for it in tables and stored files. It goes by content, so moving the file changes nothing."""
        return self.digest if self.box is None else "{}@{},{},{},{}".format(self.digest, *self.box)

    @staticmethod
    def digest_and_box(id_: str) -> tuple[str, Box | None]:
        """For stored edits, which have only the id."""
        digest, _, edges = id_.partition("@")
        return digest, msgspec.convert(edges.split(","), Box, strict=False) if edges else None

    @property
    def key(self) -> str:
        """Stands for its pixels in caches, and seeds its augmentation."""
        return f"{self.id}~varied" if self.augmented else self.id

    def load(self) -> File:
        """Its file, provided that this still has the same content."""
        file = self.source.loaded()
        if file.digest() != self.digest:
            raise FileError("The file has changed since it was checked.")
        return file

    def image(self, side: int = photos.WORKING_SIDE) -> Image.Image:
        image = photos.cut_out(self.load(), self.box, side)
        return augmentation.augment(image, self.key) if self.augmented else image

    def pixels(self) -> np.ndarray:
        """What the networks see of it."""
        is_plain = self.box is None and not self.augmented
        if is_plain and pixel_cache.may_be_slow(self.source) and (kept := pixel_cache.kept(self.digest)) is not None:
            self.load()
            return kept
        return photos.squash(self.image(), SIDE)


def examples_in(table: pd.DataFrame) -> list[Example]:
    """From a table with source, digest and box, and perhaps augmented."""
    columns = ["source", "digest", "box", *["augmented"] * ("augmented" in table)]
    return [Example(*row) for row in zip(*(table[column].tolist() for column in columns), strict=True)]
