"""The real settings, with a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["ALPHA_DATA_DIR"] = tempfile.mkdtemp(prefix="alpha-table-tests-")
atexit.register(shutil.rmtree, os.environ["ALPHA_DATA_DIR"], ignore_errors=True)
os.environ["ALPHA_SECRET_KEY"] = "for the tests"
# No test may reach Discord, not even from a server that it starts. Nothing is sent to an address with no host.
os.environ["ALPHA_DISCORD_ORIGIN"] = "http://"
# Playwright keeps an event loop running in the tests' thread, which Django would take for an async view.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from alpha_site.settings import *  # noqa: E402, F403
from alpha_site.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in real use: a database in memory would not show how threads contend.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    # The file is thrown away, so no commit needs to wait for the disk.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

API_RATE = "off"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client would begin by listing every static file.
WHITENOISE_AUTOREFRESH = True
