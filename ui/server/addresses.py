"""Where the server can be reached."""

import ipaddress
import socket

from engine.launch import is_loopback


def own_address(host: str | None, port: int) -> str:
    """Where the server is opened on its own machine."""
    return addresses({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host or "0.0.0.0", host), port)[0]


def own_names(host: str | None) -> list[str]:
    """What a request's Host may be. Any other name could be a stranger's site that points at this machine."""
    names = ["localhost", "127.0.0.1", "::1", *filter(None, [host])]
    if is_loopback(host or ""):
        return names
    machine = socket.gethostname()
    # No site is named by a number, and a container does not know the number that a room reaches it by.
    any_number = (f"*.{last}" for last in range(256))
    return [*names, machine, f"{machine.partition('.')[0]}.local", *any_number]


def students_addresses(public_url: str, host: str | None, port: int) -> list[str]:
    return [public_url] if public_url else addresses(host, port)


def addresses(host: str | None, port: int) -> list[str]:
    """Where the server can be opened, likeliest first. For "every interface", the system lists them."""
    hosts = [host] if host and host not in ("0.0.0.0", "::") else _network_hosts() or ["127.0.0.1"]
    return [f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}" for name in hosts]


def _network_hosts() -> list[str]:
    import psutil

    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        ipaddress.ip_address(link.address)
        for name, links in psutil.net_if_addrs().items()
        for link in links
        if name in running and link.family == socket.AF_INET
    ]
    usable = (str(address) for address in found if not (address.is_loopback or address.is_link_local))
    # Containers and VPNs tend to take the other ranges.
    return sorted(usable, key=lambda host: (not host.startswith("192.168."), not host.startswith("10.")))
