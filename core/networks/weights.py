"""Download a network's tensors once: only the range that we use, resumed if cut off, and checked."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from ..errors import UserError
from ..progress import OnProgress, quietly
from ..storage import workspace
from .published import Network

LENGTH_BYTES = 8  # a safetensors file is this length field, a JSON header of that length, then the tensors
MAX_HEADER = 10_000_000


def weights_file(network: Network) -> Path:
    return workspace.cache("weights") / f"{network.key}-{network.revision[:8]}.safetensors"


def download(network: Network, on_progress: OnProgress = quietly) -> Path:
    target = weights_file(network)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            _download(network, target, on_progress)
    return target


def _download(network: Network, target: Path, on_progress: OnProgress) -> None:
    message = f"Downloading {network.title} from {network.publisher} ({network.size / 1e6:.0f} MB, once only)"
    on_progress(message, 0, network.size)
    damaged = UserError(f"The download of {network.title} arrived damaged and was thrown away. Try again.")
    try:
        header, start = _header(network)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged from error
    part = target.with_suffix(".part")
    if not part.exists() or part.stat().st_size < len(header):
        part.write_bytes(header)
    done = part.stat().st_size - len(header)
    with part.open("ab") as file:
        for chunk in _read(network, start + done, network.size - done):
            done += file.write(chunk)
            on_progress(message, done, network.size)
        file.flush()
        os.fsync(file.fileno())
    with part.open("rb") as file:
        file.seek(len(header))
        intact = hashlib.file_digest(file, "sha256").hexdigest() == network.sha256
    if not intact:
        part.unlink()
        raise damaged
    workspace.retry_if_locked(lambda: part.replace(target))


def _header(network: Network) -> tuple[bytes, int]:
    """A header for a file of only our tensors, and where those begin in the publisher's file."""
    length = int.from_bytes(b"".join(_read(network, 0, LENGTH_BYTES)), "little")
    listed = json.loads(b"".join(_read(network, LENGTH_BYTES, min(length, MAX_HEADER))))
    ours = {name: info for name, info in listed.items() if name.startswith(network.prefix) and name != "__metadata__"}
    first = min(info["data_offsets"][0] for info in ours.values())
    for info in ours.values():
        info["data_offsets"] = [offset - first for offset in info["data_offsets"]]
    text = json.dumps(ours).encode()
    return len(text).to_bytes(LENGTH_BYTES, "little") + text, LENGTH_BYTES + length + first


def _read(network: Network, start: int, count: int) -> Iterator[bytes]:
    # Imported here because most launches download nothing.
    import httpx2
    import huggingface_hub as hub

    if count <= 0:
        return
    url = hub.hf_hub_url(network.repository, "model.safetensors", revision=network.revision)
    headers = {"Range": f"bytes={start}-{start + count - 1}"}
    try:
        with hub.get_session().stream(
            "GET", url, headers=headers, timeout=hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
        ) as got:
            if got.status_code != httpx2.codes.PARTIAL_CONTENT:
                raise ConnectionError(f"answer {got.status_code}")
            yield from got.iter_bytes(2**20)
    except (httpx2.HTTPError, ConnectionError) as error:
        raise UserError(
            f"{network.title} could not be downloaded from huggingface.co. "
            "Check the internet connection and try again; the download will go on from where it stopped."
        ) from error
