"""Ticks a task's box by editing its page."""

import re
from collections.abc import Iterator

from campaigns.journal import markup, reading, writing
from core.seats import Seat
from core.storage.writes import Retry
from rules.core.base import Frozen
from rules.errors import MissingError
from table.stage.tables import page_as_read

BOX = re.compile(r"\[[ xX]\]")


class Tick(Frozen):
    done: bool = True
    version: str | None = None


def _boxes(body: str) -> Iterator[re.Match[str]]:
    """Where each task's box is in the text. Markdown knows only its line within a stretch."""
    sources, _ = markup.sources(body)
    for (start, _, _), (tokens, _) in zip(sources, markup.parsed(body), strict=True):
        tasks = [token.map[0] for token in tokens if "checked" in token.meta and token.map]
        lines = [start, *(found.end() for found in re.compile(r"\r\n?|\n").finditer(body, start))] if tasks else []
        yield from filter(None, (BOX.search(body, lines[line]) for line in tasks))


def tick(seat: Seat, page_id: str, number: int, wanted: Tick, retry: Retry | None = None) -> None:
    page = page_as_read(seat, page_id, wanted.version)
    body = reading.body_for(page, seat.viewer, seat.snapshot)
    boxes = list(_boxes(body))
    if number >= len(boxes):
        raise MissingError
    ticked = body[: boxes[number].start()] + ("[x]" if wanted.done else "[ ]") + body[boxes[number].end() :]
    version = reading.version_for(page, seat.viewer, seat.snapshot)
    writing.edit(seat, page_id, writing.PageEdit(body=ticked, version=version), retry)
