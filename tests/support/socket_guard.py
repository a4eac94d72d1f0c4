"""Keep the test suite, and every Python process that it starts, on loopback.

An audit hook sees what goes through Python's socket module. It cannot see a socket that a native library opens.
"""

import ipaddress
import os
import socket
import sys
from contextlib import contextmanager
from pathlib import Path

_ADDRESS_EVENTS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
_LOOKUP_EVENTS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}

_HUB_DOMAINS = (".huggingface.co", ".hf.co")  # the hub redirects downloads to hosts of its own

_admitted = set()
# Kept so that a test fails even when the code under test swallows the error.
refused = []


class NetworkRefusedError(RuntimeError):
    """Not an OSError, which a client would take for an outage and retry."""


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode(errors="replace")
    if host is None or host.lower() == "localhost":
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def audit(event, arguments):
    if event in _LOOKUP_EVENTS:
        host = arguments[0]
    elif event == "socket.getnameinfo":
        host = arguments[0][0]
    elif event in _ADDRESS_EVENTS and isinstance(arguments[1], tuple):  # else a Unix socket, or one already connected
        host = arguments[1][0]
    else:
        return
    if not is_loopback(host) and host not in _admitted:
        refused.append(host)
        raise NetworkRefusedError(f"tests may reach only loopback, and {event} asked for {host!r}")


def is_hub(host):
    return isinstance(host, str) and f".{host}".endswith(_HUB_DOMAINS)


@contextmanager
def admitting_the_hub():
    """Let this process, and no child, reach the model hub's names and the addresses that they resolve to."""
    resolve = socket.getaddrinfo

    def resolve_and_admit(host, *arguments, **options):
        if not is_hub(host):
            return resolve(host, *arguments, **options)
        _admitted.add(host)
        found = resolve(host, *arguments, **options)
        _admitted.update(address[0] for *_, address in found)
        return found

    socket.getaddrinfo = resolve_and_admit
    try:
        yield
    finally:
        socket.getaddrinfo = resolve
        _admitted.clear()


def clean(environment):
    """Drop proxies, which would carry a loopback request elsewhere, and the user's own keys and settings."""
    for name in list(environment):
        if name.upper().endswith(("_PROXY", "_API_KEY")) or name.upper().startswith("CITESIFT_"):
            del environment[name]


def install():
    inherited = sys.modules.get("sitecustomize")
    if hasattr(inherited, "guard"):  # a parallel worker is a child too, whose copy would go on refusing the hub
        inherited.guard = sys.modules[__name__]
    else:
        sys.addaudithook(audit)
    clean(os.environ)
    children = str(Path(__file__).with_name("guarded_children"))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [children, os.environ.get("PYTHONPATH")]))
