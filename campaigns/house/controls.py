"""The controls that a ruleset's forms are made of. Each can draw a value, and read back what was posted for it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from core.web.language import current_language
from rules.core.base import half_width
from rules.core.scripts import folded
from rules.core.text import say, signed
from rules.errors import InvalidError

Posted = Any
LONGEST_TALLIES = 2000


def _said(value: Any) -> str:
    return "" if value is None else say(value, current_language())


@dataclass
class Control:
    label: str
    default: Any = None
    options: dict[str, str] = field(default_factory=dict)
    optional: bool = False
    summary: str | None = None
    """How it reads in a list: words around `{label}`, `{value}` or `{signed}`, or around the fields of a group."""
    widget = "text"

    def drawn(self, path: str, value: Any) -> dict[str, Any]:
        return {"widget": self.widget, "path": path, "label": self.label, "value": _said(value)}

    def read(self, posted: Posted, old: Any) -> Any:
        """A shipped name that was left as it was shown keeps its three languages."""
        return old if old is not None and posted == _said(old) else posted

    def options_with(self, in_use: Iterable[Any]) -> dict[str, str]:
        """Returns the options. What has left the library stays on offer to whatever still uses it."""
        options = dict(self.options)
        for key in in_use:
            options.setdefault(str(key), str(key))
        return options

    def words(self, value: Any) -> str:
        """Returns the value alone, as a reader would say it."""
        return self.options.get(str(value), _said(value))

    def told(self, value: Any) -> list[str]:
        """The value in short phrases, for a list."""
        if value in (None, self.default) or not self.words(value):
            return []
        words = self.words(value)
        with_sign = signed(value) if isinstance(value, int) else words
        return [(self.summary or "{label} {value}").format(label=self.label, value=words, signed=with_sign)]


class Toggle(Control):
    widget = "toggle"

    def drawn(self, path: str, value: Any) -> dict[str, Any]:
        return super().drawn(path, value) | {"value": value}

    def told(self, value: Any) -> list[str]:
        return [self.summary or self.label] if value and not self.default else []


class Area(Control):
    widget = "area"


class Tallies(Control):
    """Numbers by name in one line, such as `Strength +2, Perception +1`."""

    def drawn(self, path: str, value: Any) -> dict[str, Any]:
        example = f"{next(iter(self.options.values()), '')} 1"
        return super().drawn(path, self._written(value)) | {"placeholder": example}

    def _written(self, value: Any) -> list[str]:
        return [f"{self.options.get(key, key)} {number}" for key, number in (value or {}).items()]

    def read(self, posted: Posted, old: Any) -> Any:
        options = self.options_with(old or ())
        keys = {folded(half_width(name)): key for key, label in options.items() for name in (key, label)}
        found, typed = {}, " ".join(half_width(str(posted or "")).split())
        if len(typed) > LONGEST_TALLIES:
            raise InvalidError("bad_scores", given=typed[:40])
        for name, number in re.findall(r"([^,、;\s][^,、;]*?)(?:[ :]*([+-]? ?\d+)|(?=[,、;]|$))", typed):
            if folded(name) not in keys or not number:
                raise InvalidError("bad_scores", given=name[:40])
            found[keys[folded(name)]] = number.replace(" ", "")
        return found

    def words(self, value: Any) -> str:
        return _said(self._written(value))


class Select(Control):
    widget = "select"

    def drawn(self, path: str, value: Any) -> dict[str, Any]:
        options = self.options_with([] if value is None else [value])
        return super().drawn(path, value) | {"options": list(options.items()), "blank": "—" if self.optional else None}


class Ticks(Control):
    widget = "ticks"

    def drawn(self, path: str, value: Any) -> dict[str, Any]:
        return super().drawn(path, None) | {"options": self.options_with(value or ()).items(), "value": value or []}

    def read(self, posted: Posted, old: Any) -> Any:
        return old if isinstance(posted, list) and sorted(map(str, posted)) == sorted(old or ()) else posted

    def words(self, value: Any) -> str:
        """What has left the library does nothing, so it goes unmentioned."""
        return _said([self.options[str(key)] for key in value if str(key) in self.options])


class Series(Control):
    """Several names or numbers in one line."""

    def read(self, posted: Posted, old: Any) -> Any:
        kept = {_said(each): each for each in old or ()}
        if old and posted == _said(old):
            return old
        return [kept.get(each, each) for part in re.split("[,，、]", str(posted or "")) if (each := part.strip())]


@dataclass
class Group(Control):
    """A model's fields, or the values of a mapping. Those that it has no control for are kept as they were."""

    children: dict[str, Control] = field(default_factory=dict)
    widget = "group"

    def drawn(self, path: str, value: Any) -> dict[str, Any]:
        given = value or {}
        children = [
            child.drawn(f"{path}.{name}".lstrip("."), given.get(name, child.default))
            for name, child in self.children.items()
        ]
        return super().drawn(path, None) | {
            "plain": [each for each in children if each["widget"] in ("text", "select")],
            "others": [each for each in children if each["widget"] not in ("text", "select")],
            "optional": self.optional,
            "opens": self.default is None,
            "value": value is not None,
            "told": _said(self.told(value)) if value else "",
        }

    def read(self, posted: Posted, old: Any) -> Any:
        if posted is None and self.optional:
            return None
        given, old = posted if isinstance(posted, dict) else {}, old or {}
        values = old | {name: child.read(given.get(name), old.get(name)) for name, child in self.children.items()}
        return {name: value for name, value in values.items() if value is not None}

    def told(self, value: Any) -> list[str]:
        if not value:
            return []
        if self.summary and "{value}" not in self.summary:
            words = {name: child.words(value.get(name)) for name, child in self.children.items()}
            return [self.summary.format_map(words)]
        return [phrase for name, child in self.children.items() for phrase in child.told(value.get(name))]


@dataclass
class Rows(Control):
    """A list of models: each one, and an empty one to add."""

    row: Group = field(default_factory=lambda: Group(""))
    library: dict[str, Any] = field(default_factory=dict)
    """Entries of which a copy can be added instead, such as the campaign's weapons for a foe."""
    widget = "rows"

    def drawn(self, path: str, value: Any) -> dict[str, Any]:
        rows = [self.row.drawn(f"{path}.{n}", each) for n, each in enumerate([*(value or ()), None])]
        names = self.told(value)
        return super().drawn(path, None) | {
            "rows": list(zip([*names, ""], rows, strict=True)),
            "told": _said(names),
            "opens": bool(self.default),
            "library": [(key, _said(entry["name"])) for key, entry in self.library.items()],
        }

    def read(self, posted: Posted, old: Any) -> Any:
        given = posted if isinstance(posted, dict) else {}
        rows = (self.row.read(given.get(str(n)), each) for n, each in enumerate([*(old or ()), None]))
        return [each for each in (*rows, self.library.get(str(given.get("copy")))) if each is not None]

    def told(self, value: Any) -> list[str]:
        return [_said(each.get("name") or each.get("rank") or n) for n, each in enumerate(value or (), 1)]
