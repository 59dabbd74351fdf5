"""Open the app."""

import argparse
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from ..errors import UserError

APP = Path(__file__).parents[2] / "app.py"
ADDRESS = "127.0.0.1"
PORTS = range(8501, 8601)


def run(options: argparse.Namespace) -> None:
    port = free_port(ADDRESS, options.port)
    url = f"http://{ADDRESS}:{port}"
    announce(f"Planespotter is at {url} (Ctrl-C closes it).", (ADDRESS, port), None if options.no_browser else url)
    run_server(port, f"--server.address={ADDRESS}")  # a flag outranks the user's own settings for Streamlit


def free_port(address: str, wanted: int | None) -> int:
    if wanted is not None and not 0 < wanted < 65536:
        raise UserError(f"The port must be from 1 to 65535, not {wanted}.")
    if not _can_listen(address, 0):
        raise UserError(f"{address} is not one of this computer's addresses. Choose another, or leave --host out.")
    ports = [wanted] if wanted else PORTS
    port = next((port for port in ports if _can_listen(address, port) and not _answers((address, port))), None)
    if port is None:
        raise UserError("That port is in use; Planespotter may be open already. Choose another with --port.")
    return port


def announce(message: str, place: tuple[str, int], url: str | None) -> None:
    """Once the server answers at `place`, print the message and open any `url`."""

    def wait() -> None:
        while not _answers(place):
            time.sleep(0.05)
        print(message, file=sys.stderr, flush=True)
        if url:
            webbrowser.open(url)

    threading.Thread(target=wait, daemon=True).start()


def run_server(port: int, *flags: str) -> None:
    from streamlit.web import cli

    fixed = ["--server.headless=true", "--browser.gatherUsageStats=false"]
    cli.main(["run", str(APP), f"--server.port={port}", *fixed, *flags], standalone_mode=False)


def _can_listen(address: str, port: int) -> bool:
    try:
        with socket.create_server((address, port)):
            return True
    except OSError:
        return False


def _answers(place: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.2)
        return probe.connect_ex(place) == 0
