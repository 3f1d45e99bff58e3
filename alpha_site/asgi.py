"""Django runs as WSGI on small pools; the network and the event streams are asynchronous."""

import os
from typing import Any

from django.core.wsgi import get_wsgi_application


def build() -> Any:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "alpha_site.settings")
    site: Any = get_wsgi_application()

    from alpha_site.gateway import Gateway  # these need the apps loaded
    from core.live.handoff import with_streams

    return with_streams(Gateway(site))


application = build()
