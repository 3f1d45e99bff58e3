"""The entry point behind both `alpha-table` and `manage.py`."""

import os
import sys

from django.core.management import execute_from_command_line

USAGE = """\
usage: alpha-table COMMAND [--help]

  serve        Create or update the database, and serve the site
  token        Print a new API token for an account
  login-link   Print a one-time sign-in link for an account

Django's own commands work too; `alpha-table help` lists them."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "alpha_site.settings")
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    program, command, *rest = sys.argv
    execute_from_command_line([program, command if command.startswith("-") else command.replace("-", "_"), *rest])
