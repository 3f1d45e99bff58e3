"""These commands spend and regain willpower and energy."""

from typing import Literal

from pydantic import Field

from rules.core.base import MILLION, Change, Key
from rules.core.commands.base import CharacterCommand
from rules.errors import RuleError
from rules.games.infinity.combat import gene_lock_offers
from rules.games.infinity.derived import vitals
from rules.games.infinity.economy import costs
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

FULL_REFILL = MILLION
"""Willpower stops at its maximum, so regaining this much fills it."""


class Willpower(CharacterCommand):
    """Regains willpower. A negative amount spends it."""

    type: Literal["willpower"] = "willpower"
    amount: Change

    def run(self, play: InfinityPlay) -> None:
        costs.change_willpower(play, self.character, self.amount)


class StayAwake(CharacterCommand):
    """Spends one willpower to keep someone with no intact health on their feet for a round."""

    type: Literal["stay_awake"] = "stay_awake"

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        if vitals.is_dead_or_destroyed(character) or vitals.status_of(character) == "ok" or character.awake:
            raise RuleError("no_need_to_wake", character=character.name)
        character = play.put(character.but(awake=True))
        play.emit("stayed_awake", character=character)
        costs.change_willpower(play, self.character, -1)


class Indulge(CharacterCommand):
    """Regains willpower by acting in character. A virtue refills it once a film, and a vice gives one once a scene."""

    type: Literal["indulge"] = "indulge"
    trait: Literal["virtue", "vice"]

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        virtue_or_vice = getattr(character.sheet, self.trait)
        if virtue_or_vice is None:
            raise RuleError("no_such_trait", name=WORDS[self.trait])
        is_unused = self.trait not in character.used
        play.require_unless_forced(is_unused, f"{self.trait}_used")
        # The GM may have forced a second use, which needs no second record.
        if is_unused:
            character = play.put(character.but(used=(*character.used, self.trait)))
        play.emit("indulged", character=character, name=WORDS[virtue_or_vice], only=character.open_to)
        regained = FULL_REFILL if self.trait == "virtue" else 1
        costs.change_willpower(play, self.character, regained)


class NewScene(CharacterCommand):
    """Lets a character use their vice again, and whatever else works once a scene. A new film also renews a virtue."""

    gm_only = True
    type: Literal["new_scene"] = "new_scene"
    film: bool = False

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        if "virtue" in character.used and not self.film:
            play.put(character.but(used=("virtue",)))
        else:
            play.put(character.but(used=()))

        if self.film:
            costs.renew(play, self.character, "a_scene", "a_day", "a_film")
        else:
            costs.renew(play, self.character, "a_scene")
        # An offered roll for the gene lock does not outlast its scene.
        gene_lock_offers.withdraw_offer(play, self.character)
        play.emit("new_film" if self.film else "new_scene", character=character)


class ChangeEnergy(CharacterCommand):
    """Refills an energy pool. A negative amount spends from it."""

    type: Literal["energy"] = "energy"
    pool: Key = Field(description="The id of one of the sheet's energies.")
    amount: Change

    def run(self, play: InfinityPlay) -> None:
        costs.change_energy(play, self.character, self.pool, self.amount)


COMMANDS = (Willpower, StayAwake, Indulge, NewScene, ChangeEnergy)
