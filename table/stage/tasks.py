"""Ticks or clears the box of a task, such as `- [ ] Find the key`, by editing its page."""

import re

from campaigns.journal import markup, reading, writing
from campaigns.journal.schemas import PageEdit
from core.seats import Seat
from core.storage.writes import Retry
from rules.core.base import Frozen
from rules.errors import MissingError, TooLargeError
from table.stage.tables import find_unchanged_page

BOX = re.compile(r"\[[ xX]\]")
LINE_BREAK = re.compile(r"\r\n?|\n")


class Tick(Frozen):
    """This says whether a task is done, and which version of its page the sender was reading."""

    done: bool = True
    version: str | None = None


def _task_line_numbers(section: markup.Section) -> list[int]:
    """Returns the line on which each task begins, counted from the start of its section."""
    line_numbers = []
    for token in section.tokens:
        if "checked" in token.meta and token.map:
            line_numbers.append(token.map[0])
    return line_numbers


def _line_starts(body: str, start: int) -> list[int]:
    """Returns the position at which each line begins, from `start` on."""
    positions = [start]
    for line_break in LINE_BREAK.finditer(body, start):
        positions.append(line_break.end())
    return positions


def _find_boxes(body: str) -> list[re.Match[str]]:
    """Returns where each task's box is in a text. The parser tells only the task's line within its section."""
    section_texts = markup.split_at_secrets(body).sections
    boxes = []
    for section_text, section in zip(section_texts, markup.parse(body), strict=True):
        line_numbers = _task_line_numbers(section)
        if not line_numbers:
            continue
        line_starts = _line_starts(body, section_text.start)
        for line_number in line_numbers:
            box = BOX.search(body, line_starts[line_number])
            if box is not None:
                boxes.append(box)
    return boxes


def unticked(body: str) -> str:
    """Returns a page's text with none of its tasks done."""
    # Most pages have no ticks, and need not be parsed.
    if "[x]" not in body.lower():
        return body
    try:
        boxes = _find_boxes(body)
    except TooLargeError:
        # Such a page is shown as plain text, which has no tasks.
        return body
    letters = list(body)
    for box in boxes:
        letters[box.start() + 1] = " "
    return "".join(letters)


def set_task(seat: Seat, page_id: str, number: int, tick: Tick, retry: Retry | None = None) -> None:
    """Ticks or clears a task. Raises MissingError if there is no such task.

    Tasks are numbered from 0, in the text that the sender can read.
    """
    page = find_unchanged_page(seat, page_id, tick.version)
    body = reading.body_for(page, seat.viewer, seat.snapshot)
    boxes = _find_boxes(body)
    if number >= len(boxes):
        raise MissingError

    old_box = boxes[number]
    new_box = "[x]" if tick.done else "[ ]"
    new_body = body[: old_box.start()] + new_box + body[old_box.end() :]
    # The page was read outside the lock. With its version, the edit cannot overwrite one that has come in since.
    version = reading.version_for(page, seat.viewer, seat.snapshot)
    writing.edit_page(seat, page_id, PageEdit(body=new_body, version=version), retry)
