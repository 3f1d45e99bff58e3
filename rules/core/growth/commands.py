"""The record of how a character has grown."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.characters import Improvement
from rules.core import histories
from rules.core.base import Key, Line, half_width
from rules.core.commands.base import CharacterCommand
from rules.core.commands.characters import changes_in_words, rewrite_sheet
from rules.core.commands.rows import AddRow
from rules.core.growth import own_values
from rules.core.long_text import storable
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.text import COMMON_WORDS, phrase
from rules.errors import InvalidError


class Improve(CharacterCommand):
    """As `edit`, but kept in the character's record with its reason. It costs nothing: the table sets any price."""

    type: Literal["improve"] = "improve"
    reason: Annotated[Line, Field(min_length=1)]
    sheet: dict[str, Any] = {}
    ability: Key | None = Field(None, description="One from the library, which is added.")

    def run(self, play: Play) -> None:
        before = play[self.character].sheet.model_dump()
        rewrite_sheet(play, self.character, self.sheet)
        differences = changes_in_words(play, self.character, before, play[self.character].sheet.model_dump())
        changes = [storable(phrase(COMMON_WORDS["from_and_to"], **values)) for values in differences]
        first = len(play.events)
        if self.ability:
            AddRow(character=self.character, rows="abilities", template=self.ability).run(play)
            changes.append(storable(phrase(COMMON_WORDS["learns"], name=play.events[-1].values["row"])))
            del play.events[first:]
        line = Improvement(day=play.clock.day, changes=tuple(changes), reason=self.reason)
        histories.append(play, self.character, "growth", line)
        grown = play[self.character]
        play.emit("improved", character=grown, changes=changes or "—", reason=self.reason, only=grown.open_to)


class SetOwnGauge(CharacterCommand):
    """One of the campaign's own gauges."""

    type: Literal["set_own_gauge"] = "set_own_gauge"
    gauge: Key
    to: Annotated[str, Field(max_length=20)] = Field(description="A number or, with a sign, a change: `7`, `+3`, `-2`.")

    def run(self, play: Play) -> None:
        pick({each.id: each for each in own_values.gauges(play[self.character], play.ruleset)}, self.gauge, "gauge")
        typed = half_width(self.to)
        if not re.fullmatch(r"[+-]?[0-9]+", typed):
            raise InvalidError("not_a_number", field="to")
        base = 0 if typed[0] in "+-" else own_values.number(play[self.character], play.ruleset, self.gauge)
        own_values.change(play, self.character, self.gauge, int(typed) - base)


COMMANDS = (Improve, SetOwnGauge)
