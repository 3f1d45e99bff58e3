"""Builds the application that the server runs. Django runs on threads, and the network and streams on an event loop."""

import os
from typing import TYPE_CHECKING

from django.core.wsgi import get_wsgi_application

if TYPE_CHECKING:
    from core.live.handoff import App


def build() -> "App":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "alpha_site.settings")
    site = get_wsgi_application()

    # These can be imported only now that Django's apps are loaded.
    from alpha_site.gateway import Gateway
    from core.live.handoff import with_streams
    from core.live.sockets import with_sockets

    gateway = Gateway(site)
    return with_sockets(gateway, others=with_streams(gateway))


application = build()
