"""Keeps the test process off the network: only loopback may be looked up, sent to or connected to."""

from contextlib import suppress
from ipaddress import ip_address

refused = []
"""Also what the code under test caught and passed over."""


def refuse_other_hosts(event, arguments):
    """An audit hook, which Python calls before it acts."""
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if not is_loopback(host.decode() if isinstance(host, bytes) else host):
        refused.append(host)
        raise PermissionError(f"a test may reach only loopback, not {host}")


def is_loopback(host):
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host in (None, "", "localhost")
