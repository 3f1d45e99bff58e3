"""The entry point behind both `alpha-table` and `manage.py`."""

import os
import sys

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


def _keep_out_unused() -> None:
    """Django, its REST framework or Lark would load each of these just to see whether it is there."""
    unused = ["django.contrib.postgres", "jinja2", "pygments", "regex", "requests"]
    if settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):
        unused.append("psycopg")
    for name in unused:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "alpha_site.settings")
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    program, command, *rest = sys.argv
    try:
        settings.INSTALLED_APPS  # noqa: B018 (loads them, so that a bad variable is one line and not a traceback)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if command == "serve":
        _keep_out_unused()
    execute_from_command_line([program, command if command.startswith("-") else command.replace("-", "_"), *rest])
