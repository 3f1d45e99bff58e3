"""Reads the first evenings, which are the adventures that ship with the games.

    evening/adventure.toml   The fields of `adventure.json`, with each text in every language.
    evening/en/ID.md         One page. `hant` has the same pages, and `make translations` converts those into `hans`.
    evening/start.toml       How the adventure becomes a demo. `Start` describes it.

Pages link to each other by their titles. No two things of an evening have the same id.
"""

from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Any

from pydantic import ConfigDict

from core.markup import front_matter
from rules.core.base import Frozen
from rules.core.commands.base import Address
from rules.core.game import Game
from rules.core.text import Language, Text, packaged
from rules.errors import InvalidError
from table.adventures.contents import PAGES_FOLDER, Adventure, AdventureFile, Id, PageFile

LIBRARY_FIELDS = ("sheet", "values", "house_rules", "catalogue")
"""The names in these fields stay in every language, as those of a game's library do."""


class Step(Frozen):
    """This is the body of an ordinary command, in which "@ID" stands for something of the adventure."""

    model_config = ConfigDict(extra="allow")

    at: Address
    logged: bool = False
    """The log tells of this step. It says nothing of the others, which only set the table."""


class Start(Frozen):
    """This says what is done after the adventure has been brought in, when all of it is still secret."""

    open_pages: tuple[Id, ...] = ()
    """The players may read these pages."""
    ready: tuple[Step, ...] = ()
    """These steps come first. Those of either `opening` or `action` follow."""
    opening: tuple[Step, ...]
    """These show the first scene of the evening."""
    action: tuple[Step, ...]
    """These skip to its first fight or contest."""


def _package_of(game: Game) -> str:
    if game.evening is None:
        raise InvalidError("no_demo")
    return game.evening


def _in_language(value: Any, language: Language) -> Any:
    """Returns some of `adventure.toml` with its texts in one language."""
    if isinstance(value, list):
        return [_in_language(item, language) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == Text.model_fields.keys():
        return value[language]
    return {name: item if name in LIBRARY_FIELDS else _in_language(item, language) for name, item in value.items()}


def _read_page(file: Traversable) -> PageFile:
    fields, body = front_matter.split(file.read_text("utf-8"))
    values = {field.name: field.values() for field in fields}
    (title,) = values["title"] or ()
    (kind,) = values["kind"] or ()
    # A link in an adventure names a file, so the file is called after the title.
    path = f"{PAGES_FOLDER}/{title}.md"
    page_id = file.name.removesuffix(".md")
    return PageFile.model_validate({"id": page_id, "path": path, "title": title, "kind": kind, "body": body})


@cache
def evening_of(game: Game, language: Language) -> Adventure:
    """Returns a game's first evening in one language. Raises InvalidError if the game has none."""
    package = _package_of(game)
    head = _in_language(packaged(package, "evening/adventure.toml"), language)
    page_files = (resources.files(package) / "evening" / language).iterdir()
    pages = [_read_page(file) for file in sorted(page_files, key=str) if file.name.endswith(".md")]
    return Adventure(AdventureFile.model_validate(head), pages)


@cache
def start_of(game: Game) -> Start:
    """Returns how a game's first evening becomes a demo. Raises InvalidError if the game has none."""
    return Start.model_validate(packaged(_package_of(game), "evening/start.toml"))
