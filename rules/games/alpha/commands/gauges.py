"""Changing HP, stress and corruption, and adding Alpha's kinds of effect."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator
from pydantic_core import PydanticCustomError

from rules.core.base import Amount, Change, half_width
from rules.core.commands.base import CharacterCommand
from rules.core.commands.effects import AddEffect
from rules.games.alpha import derived, health
from rules.games.alpha.effects import AlphaEffectBody
from rules.games.alpha.state import AlphaPlay


def _gauge_entry(typed: str) -> str:
    entry = half_width(typed).replace(" ", "")
    if not re.fullmatch(r"([+-]|=-?)?[0-9]{1,6}", entry):
        raise PydanticCustomError("bad_gauge_entry", "not a number or a change")
    return entry


class Damage(CharacterCommand):
    """Takes HP, down to 0. Armour does not apply."""

    type: Literal["damage"] = "damage"
    amount: Amount

    def run(self, play: AlphaPlay) -> None:
        health.damage(play, self.character, self.amount)


class Heal(CharacterCommand):
    """Gives HP back, up to the maximum."""

    type: Literal["heal"] = "heal"
    amount: Amount

    def run(self, play: AlphaPlay) -> None:
        health.heal(play, self.character, self.amount)


class Stress(CharacterCommand):
    """Adds stress, or with a negative amount relieves it."""

    type: Literal["stress"] = "stress"
    amount: Change

    def run(self, play: AlphaPlay) -> None:
        health.stress(play, self.character, self.amount)


class Corrupt(CharacterCommand):
    """Moves an Old Human's corruption either way."""

    type: Literal["corrupt"] = "corrupt"
    amount: Change

    def run(self, play: AlphaPlay) -> None:
        health.corrupt(play, self.character, self.amount)


class SetGauge(CharacterCommand):
    """What is typed into a gauge: `+3` and `-5` change it, while `12` and `=-2` set it."""

    type: Literal["set_gauge"] = "set_gauge"
    gauge: Literal["hp", "stress", "corruption"]
    entry: Annotated[str, AfterValidator(_gauge_entry)]

    def run(self, play: AlphaPlay) -> None:
        character = play[self.character]
        now = derived.hp(character) if self.gauge == "hp" else getattr(character.sheet, self.gauge)
        change = int(self.entry) if self.entry[0] in "+-" else int(self.entry.removeprefix("=")) - now
        if self.gauge == "hp":
            (health.damage if change < 0 else health.heal)(play, self.character, abs(change))
        else:
            (health.stress if self.gauge == "stress" else health.corrupt)(play, self.character, change)


class AddAlphaEffect(AddEffect, AlphaEffectBody):
    """Adds an effect."""


COMMANDS = (Damage, Heal, Stress, Corrupt, SetGauge, AddAlphaEffect)
