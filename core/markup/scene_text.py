"""A scene's text is often pasted from notes. It is stored as the GM wrote it, and read out without their secrets."""

from core.markup import links, passages
from rules.core.events import Event


def text_for_table(text: str) -> str:
    """Returns a scene's text without the GM's passages and the titles of links."""
    return links.as_labels(passages.public(text))


def as_read_aloud(event: Event) -> Event:
    """Returns the event of a scene's showing with the text for the table, and any other event as it is."""
    if event.code != "scene_shown":
        return event
    return event.but(values=event.values | {"text": text_for_table(str(event.values.get("text", "")))})
