"""These are the controls that a ruleset's forms are made of.

A control works on one value of the ruleset in its JSON form. It can do three things with it:

- `to_context` gives the template what it needs to draw the control.
- `read` turns what was posted for the control into a new value, which the ruleset's models then validate.
- `summary_phrases` sums the value up for a list.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from core.web.language import current_language
from rules.core.base import half_width
from rules.core.scripts import folded
from rules.core.text import say, signed
from rules.errors import InvalidError

Json = Any
"""This is a part of a ruleset, or of a posted form. A posted part can have any shape, whatever the control expects."""
Context = dict[str, Any]

LONGEST_TALLIES = 2000
LONGEST_QUOTE = 40
"""An error repeats at most this many characters of what was typed."""
TALLY = re.compile(
    r"([^,、;\s][^,、;]*?)"  # A name comes first.
    r"(?:[ :]*([+-]? ?\d+)"  # Its number follows, with or without a sign.
    r"|(?=[,、;]|$))"  # A name without a number matches too, so that it is refused and not skipped.
)
COMMA = re.compile("[,，、]")
GRID_WIDGETS = ("text", "select")
"""A group puts these small widgets side by side, above its other controls."""


def _as_text(value: Json) -> str:
    """Returns a value in the reader's language. A list is joined with commas, and None is the empty text."""
    if value is None:
        return ""
    return say(value, current_language())


@dataclass
class Control:
    """This is a box for one line of text or one number. It is also the base of the other controls."""

    label: str
    default: Json = None
    options: dict[str, str] = field(default_factory=dict)
    """These are the keys that the value may be or may use, each with its name in the reader's language."""
    optional: bool = False
    summary: str | None = None
    """This is the wording for a list. It has `{label}`, `{value}` or `{signed}` in it, or the fields of a group."""
    widget = "text"

    def to_context(self, path: str, value: Json) -> Context:
        """Returns what the template needs to draw the control. `path` is the name that its field is posted under."""
        return {"widget": self.widget, "path": path, "label": self.label, "value": _as_text(value)}

    def read(self, posted: Json, old: Json) -> Json:
        """Returns the value that follows `old`, given what was posted for this control."""
        # A name that came with the game has three languages, and keeps them if it was left as it was shown.
        if old is not None and posted == _as_text(old):
            return old
        return posted

    def options_with(self, keys_in_use: Iterable[Json]) -> dict[str, str]:
        """Returns the options. What has left the library stays on offer to whatever still uses it."""
        options = dict(self.options)
        for key in keys_in_use:
            options.setdefault(str(key), str(key))
        return options

    def words(self, value: Json) -> str:
        """Returns the value without its label, as a reader would say it."""
        return self.options.get(str(value), _as_text(value))

    def summary_phrases(self, value: Json) -> list[str]:
        """Returns the value in short phrases, for a list. A value that is empty or the default gets none."""
        if value is None or value == self.default:
            return []
        words = self.words(value)
        if not words:
            return []
        with_sign = signed(value) if isinstance(value, int) else words
        wording = self.summary or "{label} {value}"
        return [wording.format(label=self.label, value=words, signed=with_sign)]


class Toggle(Control):
    """This is a switch for a value that is true or false."""

    widget = "toggle"

    def to_context(self, path: str, value: Json) -> Context:
        return super().to_context(path, value) | {"value": value}

    def summary_phrases(self, value: Json) -> list[str]:
        """Mentions only a switch that is on, and is off by default."""
        if value and not self.default:
            return [self.summary or self.label]
        return []


class TextArea(Control):
    """This is a box for several lines of text."""

    widget = "area"


class Tallies(Control):
    """This is one line for a mapping of numbers by name, such as `Strength +2, Perception +1`."""

    def _tally_texts(self, value: Json) -> list[str]:
        numbers = value or {}
        return [f"{self.options.get(key, key)} {number}" for key, number in numbers.items()]

    def to_context(self, path: str, value: Json) -> Context:
        names = list(self.options.values())
        example_name = names[0] if names else ""
        return super().to_context(path, self._tally_texts(value)) | {"placeholder": f"{example_name} 1"}

    def _keys_by_spelling(self, old: Json) -> dict[str, str]:
        """Returns the keys by what may be typed for them, which is the key itself or its name, in either script."""
        keys = {}
        for key, name in self.options_with(old or ()).items():
            keys[folded(half_width(key))] = key
            keys[folded(half_width(name))] = key
        return keys

    def read(self, posted: Json, old: Json) -> Json:
        """Returns the numbers by key. Raises `InvalidError` for an unknown name, or a name without a number."""
        typed = half_width(str(posted or ""))
        typed = " ".join(typed.split())
        if len(typed) > LONGEST_TALLIES:
            raise InvalidError("bad_scores", given=typed[:LONGEST_QUOTE])

        keys = self._keys_by_spelling(old)
        numbers = {}
        for name, number in TALLY.findall(typed):
            key = keys.get(folded(name))
            if key is None or not number:
                raise InvalidError("bad_scores", given=name[:LONGEST_QUOTE])
            numbers[key] = number.replace(" ", "")
        return numbers

    def words(self, value: Json) -> str:
        return _as_text(self._tally_texts(value))


class Select(Control):
    """This is a menu from which one option is chosen."""

    widget = "select"

    def to_context(self, path: str, value: Json) -> Context:
        keys_in_use = [] if value is None else [value]
        context = super().to_context(path, value)
        context["options"] = list(self.options_with(keys_in_use).items())
        context["blank"] = "—" if self.optional else None
        return context


class Checkboxes(Control):
    """This has a checkbox for each option. Its value is the list of those that are ticked."""

    widget = "ticks"

    def to_context(self, path: str, value: Json) -> Context:
        ticked = value or []
        return super().to_context(path, None) | {"options": self.options_with(ticked).items(), "value": ticked}

    def read(self, posted: Json, old: Json) -> Json:
        # Boxes are posted in the order of the form, and another order alone must not count as a change.
        if isinstance(posted, list) and sorted(map(str, posted)) == sorted(old or ()):
            return old
        return posted

    def words(self, value: Json) -> str:
        """Returns the names of the ticked options. What has left the library does nothing, so it goes unmentioned."""
        names = [self.options[str(key)] for key in value if str(key) in self.options]
        return _as_text(names)


class CommaList(Control):
    """This is one line for several names or numbers, with commas between them."""

    def read(self, posted: Json, old: Json) -> Json:
        if old and posted == _as_text(old):
            return old

        # An item that was left as it was shown keeps its three languages.
        old_items_by_text = {_as_text(item): item for item in old or ()}
        items = []
        for part in COMMA.split(str(posted or "")):
            text = part.strip()
            if text:
                items.append(old_items_by_text.get(text, text))
        return items


@dataclass
class Group(Control):
    """This has a control for each field of a model, or each key of a mapping. An optional group can be switched off."""

    children: dict[str, Control] = field(default_factory=dict)
    widget = "group"

    def to_context(self, path: str, value: Json) -> Context:
        values = value or {}
        in_grid = []
        below_grid = []
        for name, child in self.children.items():
            child_path = f"{path}.{name}" if path else name
            child_context = child.to_context(child_path, values.get(name, child.default))
            if child.widget in GRID_WIDGETS:
                in_grid.append(child_context)
            else:
                below_grid.append(child_context)

        return super().to_context(path, None) | {
            "plain": in_grid,
            "others": below_grid,
            "optional": self.optional,
            # A group without a default has to be filled in, so it starts unfolded.
            "opens": self.default is None,
            "value": value is not None,
            "told": _as_text(self.summary_phrases(value)) if value else "",
        }

    def read(self, posted: Json, old: Json) -> Json:
        """Returns the new fields, or None if the group was switched off. A field without a control stays as it was."""
        if posted is None and self.optional:
            return None
        posted_values = posted if isinstance(posted, dict) else {}
        values = dict(old or {})
        for name, child in self.children.items():
            values[name] = child.read(posted_values.get(name), values.get(name))
        # An empty field is left out, so that it gets its default.
        return {name: value for name, value in values.items() if value is not None}

    def summary_phrases(self, value: Json) -> list[str]:
        """Returns one phrase if the group's summary words its fields together, and otherwise those of each field."""
        if not value:
            return []
        if self.summary and "{value}" not in self.summary:
            words = {name: child.words(value.get(name)) for name, child in self.children.items()}
            return [self.summary.format_map(words)]

        phrases = []
        for name, child in self.children.items():
            phrases.extend(child.summary_phrases(value.get(name)))
        return phrases


@dataclass
class Rows(Control):
    """This is a list of models. Each is drawn as an optional group, and an empty group at the end adds one."""

    row: Group = field(default_factory=lambda: Group(""))
    library: dict[str, Json] = field(default_factory=dict)
    """A copy of one of these entries can be added instead, such as one of the campaign's weapons for a foe."""
    widget = "rows"

    def to_context(self, path: str, value: Json) -> Context:
        items = value or []
        names = self.summary_phrases(items)
        rows = []
        for index, item in enumerate(items):
            rows.append((names[index], self.row.to_context(f"{path}.{index}", item)))
        rows.append(("", self.row.to_context(f"{path}.{len(items)}", None)))

        return super().to_context(path, None) | {
            "rows": rows,
            "told": _as_text(names),
            "opens": bool(self.default),
            "library": [(key, _as_text(entry["name"])) for key, entry in self.library.items()],
        }

    def read(self, posted: Json, old: Json) -> Json:
        """Returns the rows that are still switched on, followed by any that were added."""
        posted_rows = posted if isinstance(posted, dict) else {}
        # The None stands for the empty group at the end.
        old_items = [*(old or ()), None]
        items = []
        for index, old_item in enumerate(old_items):
            item = self.row.read(posted_rows.get(str(index)), old_item)
            if item is not None:
                items.append(item)

        copy = self.library.get(str(posted_rows.get("copy")))
        if copy is not None:
            items.append(copy)
        return items

    def summary_phrases(self, value: Json) -> list[str]:
        """Returns what each row is called: its name, or else its rank, or else its number."""
        names = []
        for number, item in enumerate(value or (), start=1):
            names.append(_as_text(item.get("name") or item.get("rank") or number))
        return names
