"""These commands change HP, stress and corruption, and add Alpha's kinds of effect."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator
from pydantic_core import PydanticCustomError

from rules.core.base import half_width
from rules.core.commands.base import CharacterCommand
from rules.core.commands.effects import AddEffect
from rules.core.rolled_amounts import RolledAmount, RolledChange, amount_for, change_for
from rules.games.alpha import derived, health
from rules.games.alpha.effects import AlphaEffectBody
from rules.games.alpha.state import AlphaPlay

GAUGE_ENTRY = re.compile(r"([+-]|=-?)?[0-9]{1,6}")
"""This matches a change such as "+3" or "-5", or a new value such as "12" or "=-2"."""


def _clean_gauge_entry(typed: str) -> str:
    """Returns what was typed into a gauge, in ASCII and without spaces. Refuses all but a number or a change."""
    entry = half_width(typed).replace(" ", "")
    if not GAUGE_ENTRY.fullmatch(entry):
        raise PydanticCustomError("bad_gauge_entry", "not a number or a change")
    return entry


class Damage(CharacterCommand):
    """Takes HP, down to 0. Armour does not apply."""

    type: Literal["damage"] = "damage"
    amount: RolledAmount

    def run(self, play: AlphaPlay) -> None:
        amount = amount_for(play, self.character, self.amount)
        health.damage(play, self.character, amount)


class Heal(CharacterCommand):
    """Gives HP back, up to the maximum."""

    type: Literal["heal"] = "heal"
    amount: RolledAmount

    def run(self, play: AlphaPlay) -> None:
        amount = amount_for(play, self.character, self.amount)
        health.heal(play, self.character, amount)


class Stress(CharacterCommand):
    """Adds stress, or relieves it if the amount is negative."""

    type: Literal["stress"] = "stress"
    amount: RolledChange

    def run(self, play: AlphaPlay) -> None:
        amount = change_for(play, self.character, self.amount)
        health.stress(play, self.character, amount)


class Corrupt(CharacterCommand):
    """Moves an Old Human's corruption either way."""

    type: Literal["corrupt"] = "corrupt"
    amount: RolledChange

    def run(self, play: AlphaPlay) -> None:
        amount = change_for(play, self.character, self.amount)
        health.corrupt(play, self.character, amount)


class SetGauge(CharacterCommand):
    """Applies what was typed into a gauge. `+3` and `-5` change it, while `12` and `=-2` set it."""

    type: Literal["set_gauge"] = "set_gauge"
    gauge: Literal["hp", "stress", "corruption"]
    entry: Annotated[str, AfterValidator(_clean_gauge_entry)]

    def run(self, play: AlphaPlay) -> None:
        if self.entry.startswith(("+", "-")):
            change = int(self.entry)
        else:
            change = int(self.entry.removeprefix("=")) - self._present_value(play)

        if self.gauge == "stress":
            health.stress(play, self.character, change)
        elif self.gauge == "corruption":
            health.corrupt(play, self.character, change)
        elif change < 0:
            health.damage(play, self.character, -change)
        else:
            health.heal(play, self.character, change)

    def _present_value(self, play: AlphaPlay) -> int:
        character = play[self.character]
        if self.gauge == "stress":
            return character.sheet.stress
        if self.gauge == "corruption":
            return character.sheet.corruption
        return derived.hp(character, play.ruleset)


class AddAlphaEffect(AddEffect, AlphaEffectBody):
    """Adds an effect to a character."""


COMMANDS = (Damage, Heal, Stress, Corrupt, SetGauge, AddAlphaEffect)
