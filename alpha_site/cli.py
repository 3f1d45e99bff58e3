"""This is the entry point behind both `alpha-table` and `manage.py`."""

import os
import sys
from importlib import import_module

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

USAGE = """\
usage: alpha-table COMMAND [--help]

  serve        Create or update the database, and serve the site
  token        Print a new API token for an account
  login-link   Print a one-time sign-in link for an account
  backup       Write the whole installation to one file
  restore      Fill the database from such a file

Django's own commands work too; `alpha-table help` lists them."""

UNUSED_MODULES = ("django.contrib.postgres", "jinja2", "pygments", "regex", "requests")
"""Django, its REST framework or Lark would load each of these just to see whether it is there."""


def _keep_out_unused() -> None:
    """Saves memory by making the modules that the server never uses look as if they were not installed."""
    names = list(UNUSED_MODULES)
    if settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):
        names.append("psycopg")
    for name in names:
        # Python raises ImportError for a module that is None here.
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def _keep_yaml_for_later() -> None:
    """Saves memory by hiding YAML while the REST framework looks for it. Only the API's document needs it."""
    sys.modules["yaml"] = None  # type: ignore[assignment]
    import_module("rest_framework.compat")
    del sys.modules["yaml"]


def _load_settings() -> None:
    """Loads the settings now, so that a bad environment variable is reported in one line and not as a traceback."""
    try:
        settings.INSTALLED_APPS  # noqa: B018 (reading any setting loads them all)
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "alpha_site.settings")
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return

    program, command, *arguments = sys.argv
    _load_settings()
    if command == "serve":
        _keep_out_unused()
        _keep_yaml_for_later()
    if not command.startswith("-"):
        # Django names a command after its module, so `login-link` is `login_link`.
        command = command.replace("-", "_")
    execute_from_command_line([program, command, *arguments])
