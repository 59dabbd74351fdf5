"""Have networks downloaded and converted, by a short job that waits behind no training run."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from core import jobs
from core.networks.own import Extractor, OwnNetwork
from core.networks.published import NETWORKS, Network
from core.networks.runtime import converted_file
from core.networks.weights import weights_file
from core.progress import OnProgress

Kind = TypeVar("Kind", bound=Extractor)


def missing(networks: Iterable[Kind]) -> list[Kind]:
    return [network for network in networks if not converted_file(network).exists()]


def bytes_to_download(networks: Iterable[Extractor]) -> int:
    published = {network if isinstance(network, Network) else network.base for network in missing(networks)}
    return sum(network.size for network in published if network and not weights_file(network).exists())


def make_ready(networks: Iterable[Extractor], on_progress: OnProgress) -> None:
    """Each gets a process of its own, which gives the converter's memory back when it ends."""
    for network in missing(networks):
        request = (
            network.key
            if isinstance(network, Network)
            else [network.architecture, str(network.weights), network.digest]
        )
        jobs.start("prepare", request).wait(on_progress)


def prepare_job(request: Any, reporter: jobs.Reporter) -> None:
    network = NETWORKS[request] if isinstance(request, str) else OwnNetwork(request[0], Path(request[1]), request[2])
    reporter.progress(f"Getting {network.title} ready", 0, 0)
    from core.networks import convert

    convert.prepare(network, reporter.progress)
