"""Open the app."""

import argparse
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from core.errors import UserError

APP = Path(__file__).parents[2] / "app.py"
ADDRESS = "127.0.0.1"
PORTS = range(8501, 8601)


def run(options: argparse.Namespace) -> None:
    from streamlit.web import cli

    if options.port is not None and not 0 < options.port < 65536:
        raise UserError(f"The port must be from 1 to 65535, not {options.port}.")
    port = next((port for port in ([options.port] if options.port else PORTS) if not _in_use(port)), None)
    if port is None:
        raise UserError("That port is in use; Planespotter may be open already. Choose another with --port.")
    threading.Thread(target=_announce, args=(port, not options.no_browser), daemon=True).start()
    cli.main(["run", str(APP), f"--server.port={port}", "--server.headless=true"], standalone_mode=False)


def _announce(port: int, open_browser: bool) -> None:
    while not _in_use(port):
        time.sleep(0.05)
    url = f"http://{ADDRESS}:{port}"
    print(f"Planespotter is at {url} (Ctrl-C closes it).", file=sys.stderr)
    if open_browser:
        webbrowser.open(url)


def _in_use(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.2)
        return probe.connect_ex((ADDRESS, port)) == 0
