"""The address to put in a link that another device will open."""

import re
from ipaddress import ip_address

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

VIRTUAL_ADAPTER = re.compile(r"^(vbox|vmnet|virbr|docker|br-|veth|lxc|lxd)|VirtualBox|VMware|Hyper-V", re.IGNORECASE)

_listening: dict[str, str] = {}


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def _unlikeliness(adapter_name: str, address: str) -> tuple[bool, ...]:
    """A computer is usually .1 only on a network that it made itself, and home routers hand out 192.168.x.x."""
    made_here = bool(VIRTUAL_ADAPTER.search(adapter_name))
    return made_here, address.endswith(".1"), not address.startswith("192.168."), not address.startswith("10.")


def _network_address() -> str | None:
    found = []
    for adapter in ifaddr.get_adapters():
        for address in (entry.ip for entry in adapter.ips):
            if isinstance(address, str) and not (_is_loopback(address) or ip_address(address).is_link_local):
                found.append((_unlikeliness(adapter.nice_name, address), address))
    return min(found)[1] if found else None


def listen_on(host: str, port: int) -> str:
    """Notes where the server listens, and returns its address for a browser on the same machine."""
    everywhere = host in ("0.0.0.0", "::")
    here = f"http://{'127.0.0.1' if everywhere else f'[{host}]' if ':' in host else host}:{port}"
    _listening.clear()
    if everywhere and (address := _network_address()):
        _listening["network"] = f"http://{address}:{port}"
    return here


def on_network() -> str | None:
    return _listening.get("network")


def is_local_only(request: HttpRequest) -> bool:
    return _is_loopback(split_domain_port(request.get_host())[0]) and not (on_network() or settings.PUBLIC_URL)


def shareable(request: HttpRequest, path: str) -> str:
    """The GM's own browser says 127.0.0.1, which on a phone would be the phone."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    network = on_network()
    if network and _is_loopback(split_domain_port(request.get_host())[0]):
        return network + path
    return request.build_absolute_uri(path)
