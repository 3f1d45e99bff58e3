"""Takes the GM's secrets out of a scene's text.

That text is often pasted from the GM's notes. It is stored as it was written, and cleaned each time it is shown.
"""

from core.markup import front_matter, links, passages
from rules.core.events import Event


def text_for_table(text: str) -> str:
    """Returns a scene's text without front matter, the GM's passages and the titles of links."""
    _, text = front_matter.split(text)
    return links.as_labels(passages.without_secrets(text))


def as_read_aloud(event: Event) -> Event:
    """Returns a `scene_shown` event with the text that the players may read. Any other event is returned as it is."""
    if event.code != "scene_shown":
        return event
    stored_text = str(event.values.get("text", ""))
    return event.but(values=event.values | {"text": text_for_table(stored_text)})
