"""The secret key. It is kept in the database, so that every host has it and a backup carries it."""

from functools import cache


@cache
def stored_secret_key() -> str:
    # The settings import this module, before any app can be loaded.
    from accounts.models import Site
    from alpha_site import database

    if not database.has_tables():
        database.prepare()
    return Site.objects.get_or_create(pk=1)[0].secret_key
