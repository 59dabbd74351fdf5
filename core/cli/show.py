"""Open the app to an audience."""

import argparse
import sys
from ipaddress import IPv4Address

from ..errors import UserError
from ..guests.address import local_addresses
from ..guests.room import Room
from ..models.ready_made import ready_made
from . import serve


def run(options: argparse.Namespace) -> None:
    listening, shown, others = addresses(options.host)
    port = serve.free_port(listening, options.port)
    room = Room(f"http://{shown}:{port}")
    room.offer(ready_made(), find=True)
    room.open()
    if others:
        print(f"If phones cannot reach {shown}, start again with --host {' or '.join(others)}.", file=sys.stderr)
    presenter = room.link(room.presenter_key)
    serve.announce(
        f"Guests: {room.link(room.guest_key)}\nYour screen (keep this link to yourself): {presenter}\n"
        "Ctrl-C closes the room.",
        (shown, port),
        None if options.no_browser else presenter,
    )
    serve.run_server(
        port, f"--server.address={listening}", f"--server.allowedHosts={shown}", "--server.maxWidgetStateSize=1"
    )


def addresses(host: str | None) -> tuple[str, str, list[str]]:
    """The address to listen on, the one for the link, and others that might suit it."""
    try:
        if host and not IPv4Address(host).is_unspecified:
            return host, host, []
    except ValueError as error:
        raise UserError(f"--host takes this computer's address, such as 192.168.1.20, not {host}.") from error
    likeliest, *others = local_addresses()
    return host or likeliest, likeliest, others
