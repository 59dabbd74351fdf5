"""Have networks downloaded and converted, by a short job that waits behind no training run."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from ..background import jobs
from ..progress import OnProgress
from .own import Extractor, OwnNetwork
from .published import NETWORKS, Network
from .runtime import converted_file
from .weights import weights_file

Kind = TypeVar("Kind", bound=Extractor)


@dataclass(frozen=True)
class Request:
    published: str = ""  # its key
    own: OwnNetwork | None = None


def missing(networks: Iterable[Kind]) -> list[Kind]:
    return [network for network in networks if not converted_file(network).exists()]


def bytes_to_download(networks: Iterable[Extractor]) -> int:
    published = {network if isinstance(network, Network) else network.base for network in missing(networks)}
    return sum(network.size for network in published if network and not weights_file(network).exists())


def make_ready(networks: Iterable[Extractor], on_progress: OnProgress) -> None:
    """Each gets a process of its own, which gives the converter's memory back when it ends."""
    for network in missing(networks):
        request = Request(own=network) if isinstance(network, OwnNetwork) else Request(network.key)
        jobs.start(jobs.Kind.PREPARE, request).wait(on_progress)


def prepare_job(request: Request, reporter: jobs.Reporter) -> None:
    network = request.own or NETWORKS[request.published]
    reporter.progress(f"Getting {network.title} ready", 0, 0)
    from . import convert

    convert.prepare(network, reporter.progress)
