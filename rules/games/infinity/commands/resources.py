"""Willpower, virtue and vice, and energy pools."""

from typing import Literal

from pydantic import Field

from rules.core.base import MILLION, Change, Key
from rules.core.commands.base import CharacterCommand
from rules.errors import RuleError
from rules.games.infinity import costs, danger, derived
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS


class Willpower(CharacterCommand):
    """Regains willpower, or with a negative amount spends it."""

    type: Literal["willpower"] = "willpower"
    amount: Change

    def run(self, play: InfinityPlay) -> None:
        costs.change_willpower(play, self.character, self.amount)


class StayAwake(CharacterCommand):
    """One willpower buys someone with nothing intact a round on their feet."""

    type: Literal["stay_awake"] = "stay_awake"

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        if derived.is_gone(character) or derived.status(character) == "ok" or character.awake:
            raise RuleError("no_need_to_wake", character=character.name)
        play.emit("stayed_awake", character=play.put(character.but(awake=True)))
        costs.change_willpower(play, self.character, -1)


class Indulge(CharacterCommand):
    """A virtue refills willpower, once a film; a vice gives one, once a scene."""

    type: Literal["indulge"] = "indulge"
    trait: Literal["virtue", "vice"]

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        chosen = getattr(character.sheet, self.trait)
        if chosen is None:
            raise RuleError("no_such_trait", name=WORDS[self.trait])
        play.limit(self.trait not in character.used, f"{self.trait}_used")
        character = play.put(character.but(used=tuple(dict.fromkeys((*character.used, self.trait)))))
        play.emit("indulged", character=character, name=WORDS[chosen], only=character.open_to)
        costs.change_willpower(play, self.character, MILLION if self.trait == "virtue" else 1)


class NewScene(CharacterCommand):
    """Lets a vice be used again and, in a new film, a virtue."""

    gm_only = True
    type: Literal["new_scene"] = "new_scene"
    film: bool = False

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        play.put(character.but(used=tuple(each for each in character.used if each == "virtue" and not self.film)))
        costs.renew(play, self.character, "a_scene", *("a_day", "a_film") * self.film)
        danger.withdraw_offer(play, self.character)
        play.emit("new_film" if self.film else "new_scene", character=character)


class ChangeEnergy(CharacterCommand):
    """Refills an energy pool, or with a negative amount spends from it."""

    type: Literal["energy"] = "energy"
    pool: Key = Field(description="A row of the sheet's energies.")
    amount: Change

    def run(self, play: InfinityPlay) -> None:
        costs.change_energy(play, self.character, self.pool, self.amount)


COMMANDS = (Willpower, StayAwake, Indulge, NewScene, ChangeEnergy)
