"""This computer's address on the local network, read from its own adapters without contacting anything."""

import socket
from ipaddress import IPv4Address

import psutil

from ..errors import UserError

VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "tun", "utun", "tap", "wg")


def local_addresses() -> list[str]:
    """The likeliest first. An address that the whole internet can reach is never offered."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(VIRTUAL), not link.address.startswith("192.168."), link.address)
        for name, links in psutil.net_if_addrs().items()
        for link in links
        if name in running and link.family == socket.AF_INET and _is_local(IPv4Address(link.address))
    ]
    if not found:
        raise UserError("This computer is on no local network. Join the audience's Wi-Fi, or give --host an address.")
    return [address for *_, address in sorted(found)]


def _is_local(address: IPv4Address) -> bool:
    return address.is_private and not address.is_loopback and not address.is_link_local
