"""What every forked command starts with. Nothing here may read Django's settings, which differ between commands."""

import gc
from importlib import import_module

MODULES = [
    "django.contrib.auth.hashers",
    "django.core.management.commands.migrate",
    "django.core.wsgi",
    "django.db.backends.sqlite3.base",
    "django.forms",
    "django.test",
    "django.views.generic",
    "httpx",
    "markdown_it",
    "openpyxl",
    "PIL.Image",
    "psycopg",
    "psycopg_pool",
    "pytest",  # a forked process imports the main module of the process that asked for it
    "rules.games.alpha.game",
    "rules.games.arcana.game",
    "rules.games.infinity.game",
    "rules.registry",
    "tests.hosting.forking",
    "uvicorn",
    "yaml",
]

for module in MODULES:
    import_module(module)
gc.freeze()
