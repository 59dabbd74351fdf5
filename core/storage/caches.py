"""Every cache. Past its budget each evicts its oldest entries, and anything in one can be worked out again."""

from . import workspace
from .store import FOLDER, Cache

MB, GB = 1e6, 1e9

SURVEYS = Cache("surveys", 2, 1 * GB)  # by file: what the dataset check needs to know of a photo
PREVIEWS = Cache("previews", 2, 500 * MB, memory_budget=40 * MB)  # by file: its digest, EXIF and thumbnail
PIXELS = Cache("pixels", 2, 2 * GB)  # by digest: what the networks see of a photo that is slow to decode
EMBEDDINGS = Cache("embeddings", 2, 6 * GB, memory_budget=80 * MB)  # by network and example
DETECTIONS = Cache("detections", 2, 100 * MB, memory_budget=1 * MB)  # by detector and digest: the boxes found
TOKENS = Cache("tokens", 2, 4 * GB)  # by network and example: what goes into a last block that is fine-tuned
SKETCHES = Cache("sketches", 1, 1 * GB)  # by digest: what proposes copies of the photos that a model learned from
RESEMBLANCES = Cache("resemblances", 1, 100 * MB, memory_budget=0.1 * MB)  # by two digests: whether they are copies

ALL = (SURVEYS, SKETCHES, RESEMBLANCES, PREVIEWS, PIXELS, EMBEDDINGS, DETECTIONS, TOKENS)


def sweep() -> None:
    """Delete the files of caches, and of versions, that are no longer declared."""
    current = tuple(cache.file.name for cache in ALL)
    for file in (workspace.home() / FOLDER).glob("*"):
        if not file.name.startswith(current):  # a journal's name starts with its file's
            workspace.discard(file)
