"""Reads the YAML front matter of a note, and keeps it in a page as one of the GM's passages.

Each field is read by itself and kept as it was written. So a field that is not valid YAML spoils no other, and is not
lost. The kept fields are called the page's properties.
"""

import re
from typing import NamedTuple

from core.markup import passages
from core.markup.secret_marks import Passage, find_passages

FRONT_MATTER = re.compile(
    r"""[\s\ufeff]*+ ---[ \t]*+\n
    (?P<fields>
      (?= (?>(?:[ \t]*+(?:\#[^\n]*+)?\n)*) [^\n:：]{1,80}+[:：] )   # Without a field, the dashes are only rules.
      (?:[^\n]*+\n)*?
    )??
    (?:---|\.\.\.)[ \t]*+(?:\n|\Z)""",
    re.VERBOSE,
)
FIELD_START = re.compile(r"^(?=[^\s-])", re.MULTILINE)
TAG_FIELDS = ("tags", "tag")
ALIAS_FIELDS = ("aliases", "alias")


class Field(NamedTuple):
    """This is one field of some front matter."""

    name: str
    text: str
    """These are all of its lines, as they were written."""

    def values(self) -> list[str] | None:
        """Returns the field's one text or its list of texts, or None if it holds anything else."""
        import yaml  # It is large, and an idle server can do without it.

        try:
            # This loader makes only texts, lists and mappings, so `no` and `007` stay as they are.
            (value,) = yaml.load(self.text, yaml.BaseLoader).values()
        except (yaml.YAMLError, RecursionError, AttributeError, ValueError):
            return None
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            return None
        # YAML takes `tags: #npc` for an empty field with a comment.
        if not all(items) and "#" in self.text:
            return None
        return [item.strip() for item in items if item.strip()]


def split(text: str) -> tuple[list[Field], str]:
    """Returns the fields of a text's front matter, and the text that follows it."""
    found = FRONT_MATTER.match(text)
    if found is None:
        return [], text
    fields = []
    for lines in FIELD_START.split(found["fields"] or ""):
        if lines.strip():
            name = lines.partition(":")[0].strip("\"' ").casefold()
            fields.append(Field(name, lines))
    return fields, text[found.end() :]


def written(fields: list[Field]) -> str:
    """Returns some fields as front matter, without a last line break."""
    return "---\n" + "".join(field.text for field in fields) + "---"


def with_properties(fields: list[Field], body: str) -> str:
    """Returns a text that begins with these fields, in a passage that only the GM reads."""
    if not fields:
        return body
    return passages.as_block(written(fields)) + "\n" + body


def holds_properties(passage_text: str) -> bool:
    """Returns whether the text of a passage is front matter and nothing else."""
    found = FRONT_MATTER.match(passage_text)
    return found is not None and not passage_text[found.end() :].strip()


def _properties_passage(body: str) -> Passage | None:
    for passage in find_passages(body):
        if passage.closed and holds_properties(passage.text):
            return passage
    return None


def take_properties(body: str) -> tuple[list[Field], str]:
    """Returns a page's properties, and its text without them. This reverses `with_properties`."""
    passage = _properties_passage(body)
    if passage is None:
        return [], body
    fields, _ = split(passage.text)
    return fields, body[: passage.start] + body[passage.end :].removeprefix("\n")


def aliases_of(body: str) -> list[str]:
    """Returns the other names that a page's properties give it."""
    fields, _ = take_properties(body)
    aliases: list[str] = []
    for field in fields:
        if field.name in ALIAS_FIELDS:
            aliases.extend(field.values() or ())
    return aliases
