"""The data folder and the secret key kept in it."""

import secrets
from pathlib import Path

from filelock import FileLock


def secret_key(folder: Path) -> str:
    file = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not file.exists() or not file.read_text():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()
