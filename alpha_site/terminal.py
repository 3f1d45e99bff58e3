"""Prints for the person who runs the server. A terminal that is gone, or lacks a character, never stops the server."""

from contextlib import suppress
from io import StringIO

from accounts.addresses import outside_line


def say(text: str) -> None:
    with suppress(OSError, UnicodeEncodeError):
        print(text, flush=True)


def show_qr_code(site_url: str) -> None:
    import segno  # It is large, and seldom needed.

    drawing = StringIO()
    # Many people scan codes with LINE.
    segno.make(outside_line(f"{site_url}/"), micro=False).terminal(drawing, compact=True)
    say(drawing.getvalue())
