"""Says from how far away the links that this server makes can be opened."""

from enum import StrEnum
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.http import HttpRequest

from accounts import addresses

LOCAL_ENDINGS = (".local", ".lan", ".home", ".home.arpa", ".internal")


class Reach(StrEnum):
    """This says from where a link can be opened. It is judged by the address, and nothing is sent to try it."""

    THIS_COMPUTER = "this_computer"
    NETWORK = "network"
    INTERNET = "internet"
    INTERNET_FOR_NOW = "internet_for_now"
    """The tunnel will have another address when it next starts."""
    TUNNEL_DOWN = "tunnel_down"


def _is_on_internet(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(LOCAL_ENDINGS)


def reach_of_links(request: HttpRequest) -> Reach:
    """Returns from where a link that is made for this request can be opened."""
    tunnel = addresses.tunnel()
    if tunnel and not tunnel.is_up:
        return Reach.TUNNEL_DOWN
    if tunnel and not tunnel.keeps_address:
        return Reach.INTERNET_FOR_NOW

    host = urlsplit(addresses.shareable(request, "/")).hostname or ""
    if addresses.is_loopback(host):
        return Reach.THIS_COMPUTER
    if _is_on_internet(host):
        return Reach.INTERNET
    return Reach.NETWORK
