"""Django runs as WSGI on a small pool; only the event streams are asynchronous."""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application


def build() -> Any:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "alpha_site.settings")
    site: Any = get_wsgi_application()

    from campaigns.live.handoff import with_streams  # needs the apps loaded

    return with_streams(WSGIMiddleware(site, workers=settings.THREADS))


application = build()
