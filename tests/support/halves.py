"""Sets with no validation part are cut in two: settings are chosen on one half, and both halves are reported."""

import hashlib
import re
from pathlib import PurePath


def in_tuning_half(file: PurePath | str) -> bool:
    """A Kaggle crop, `<hash>_<n>.jpg`, goes with the photo that it was cut from."""
    photo = re.sub(r"(?<=^[0-9a-f]{32})_\d+$", "", PurePath(file).stem)
    return hashlib.sha256(photo.encode()).digest()[-1] % 2 == 0
