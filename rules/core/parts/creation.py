"""The default way to create a character. A game with steps of its own subclasses `rules.core.creation.Draft`."""

from typing import Any

from rules.characters import Sheet
from rules.core.base import View
from rules.core.creation import Draft


class NameOnlyDraft(Draft):
    """The player gives only a name. Every field of the game's sheet must then have a default."""

    def page(self, ruleset: Any) -> View:
        return View()

    def finished(self, ruleset: Any) -> Sheet:
        return Sheet()
