"""A trial is a campaign's saved rules beside changed ones. It is plain data, so that another process can work on it."""

from functools import cached_property
from typing import Any

from rules.core.base import Frozen
from rules.core.game import Game
from rules.core.parts.comparison import Comparison
from rules.core.ruleset import Ruleset
from rules.core.text import Name
from rules.registry import GAMES


class Trial(Frozen):
    """`saved` and `changed` are both merge patches over the rules of the game whose id is `system`."""

    system: str
    saved: dict[str, Any]
    changed: dict[str, Any] | None = None
    """This is None if the GM is trying no change."""

    @property
    def game(self) -> Game:
        return GAMES[self.system]

    @property
    def comparison(self) -> Comparison:
        assert self.game.comparison
        return self.game.comparison

    @cached_property
    def rulesets(self) -> dict[str, Ruleset]:
        """Returns the ruleset of the side `saved`, and that of the side `changed` if there is one."""
        rulesets = {"saved": self.game.ruleset(self.saved)}
        if self.changed is not None:
            rulesets["changed"] = self.game.ruleset(self.changed)
        return rulesets

    @cached_property
    def archetypes(self) -> dict[str, Name]:
        """Returns the name of each archetype that either side has, by its key."""
        names = {}
        for ruleset in self.rulesets.values():
            for key, archetype in ruleset.library(self.comparison.library).items():
                names[key] = archetype.name
        return names

    def sides_with(self, archetype: str) -> dict[str, Ruleset]:
        """Returns the rulesets that have an archetype, by their side."""
        library = self.comparison.library
        return {side: ruleset for side, ruleset in self.rulesets.items() if archetype in ruleset.library(library)}
