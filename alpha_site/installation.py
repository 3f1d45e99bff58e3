"""Reads the installation's secret key. It is kept in the database, so every host has it and a backup carries it."""

from functools import cache


@cache
def stored_secret_key() -> str:
    """Returns the secret key. On first use it makes one, and the database too if there is none."""
    # The settings import this module, before any app can be loaded.
    from accounts.models import Site
    from alpha_site import database

    if not database.has_tables():
        database.prepare()
    site, _is_new = Site.objects.get_or_create(pk=1)
    return site.secret_key
