"""Works out which address to put in a link that another device will open."""

import ctypes
import re
from ipaddress import ip_address
from typing import NamedTuple

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

VIRTUAL_ADAPTER = re.compile(r"^(vbox|vmnet|virbr|docker|br-|veth|lxc|lxd)|VirtualBox|VMware|Hyper-V", re.IGNORECASE)
ALL_INTERFACES = ("0.0.0.0", "::")

_listening: dict[str, str] = {}
"""While the server listens on the local network, this holds its URL there under the key "network"."""


class TunnelStatus(ctypes.Structure):
    """This says how the tunnel of `serve --share` is doing. It lies in memory that the server's workers share."""

    _fields_ = [("url", ctypes.c_char * 300), ("is_up", ctypes.c_bool), ("keeps_address", ctypes.c_bool)]

    url: bytes
    """This is the last address that it had, which is empty until it first connects."""
    is_up: bool
    keeps_address: bool


_tunnel: TunnelStatus | None = None


class _Drawbacks(NamedTuple):
    """These are the signs that other devices cannot reach an address. The strongest sign comes first."""

    virtual_adapter: bool
    # A computer usually has the address .1 only on a network that it made itself.
    ends_in_1: bool
    # Home routers hand out 192.168.x.x, or less often 10.x.x.x.
    outside_192_168: bool
    outside_10: bool


def is_loopback(host: str) -> bool:
    """Says whether a host name or an IP address means the computer on which it is used."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def _was_sent_to_loopback(request: HttpRequest) -> bool:
    host, _port = split_domain_port(request.get_host())
    return is_loopback(host)


def _drawbacks_of(adapter_name: str, address: str) -> _Drawbacks:
    return _Drawbacks(
        virtual_adapter=bool(VIRTUAL_ADAPTER.search(adapter_name)),
        ends_in_1=address.endswith(".1"),
        outside_192_168=not address.startswith("192.168."),
        outside_10=not address.startswith("10."),
    )


def _best_network_address() -> str | None:
    """Returns the IPv4 address at which other devices most likely reach this computer, or None if it has none."""
    candidates = []
    for adapter in ifaddr.get_adapters():
        for adapter_ip in adapter.ips:
            address = adapter_ip.ip
            # ifaddr gives an IPv6 address as a tuple.
            if not isinstance(address, str):
                continue
            if is_loopback(address) or ip_address(address).is_link_local:
                continue
            candidates.append((_drawbacks_of(adapter.nice_name, address), address))
    if not candidates:
        return None
    _drawbacks, best_address = min(candidates)
    return best_address


def listen_on(host: str, port: int) -> str:
    """Remembers where the server listens, and returns its URL for a browser on the same computer."""
    _listening.clear()
    if host in ALL_INTERFACES:
        network_address = _best_network_address()
        if network_address:
            _listening["network"] = f"http://{network_address}:{port}"
        return f"http://127.0.0.1:{port}"
    if ":" in host:
        # A URL has an IPv6 address in brackets.
        return f"http://[{host}]:{port}"
    return f"http://{host}:{port}"


def url_on_network() -> str | None:
    """Returns the server's URL on the local network, or None if it does not listen there."""
    return _listening.get("network")


def share_through(status: TunnelStatus | None) -> None:
    """Remembers which tunnel leads to this process, if any does."""
    global _tunnel
    _tunnel = status


def tunnel() -> TunnelStatus | None:
    """Returns the status of the server's tunnel, or None if it was started without `--share`."""
    return _tunnel


def public_url() -> str:
    """Returns the address at which the internet reaches this server, such as `https://table.example.org`, or "".

    A tunnel's address can change while the server runs, so ask each time. It makes no query.
    """
    if _tunnel:
        return _tunnel.url.decode()
    return str(settings.PUBLIC_URL)


def origin_of(request: HttpRequest) -> str:
    """Returns the address by which the request reached the server, with no path."""
    return f"{request.scheme}://{request.get_host()}"


def shareable(request: HttpRequest, path: str) -> str:
    """Returns the full URL of a path, in a form that another device can open."""
    if public_url():
        return public_url() + path
    network_url = url_on_network()
    # The GM's own browser uses 127.0.0.1, which on a player's phone would mean the phone.
    if network_url and _was_sent_to_loopback(request):
        return network_url + path
    return request.build_absolute_uri(path)


def outside_line(address: str) -> str:
    """Returns a link that the LINE app opens in the phone's browser.

    LINE would otherwise open it in a browser of its own, and the session would stay there.
    """
    return f"{address}?openExternalBrowser=1"
