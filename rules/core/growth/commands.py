"""The commands that improve a character, and that set one of the campaign's own gauges."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.characters import Improvement
from rules.core import histories
from rules.core.base import Key, Line, half_width
from rules.core.commands.base import CharacterCommand
from rules.core.commands.characters import rewrite_sheet
from rules.core.commands.rows import AddRow
from rules.core.commands.sheet_changes import describe_changes
from rules.core.growth import own_values
from rules.core.long_text import storable
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.text import COMMON_WORDS, Text, phrase
from rules.errors import InvalidError


class Improve(CharacterCommand):
    """Changes a sheet as `edit` does, and adds the change with its reason to the character's record of growth.

    It costs nothing. Any price is for the table to set.
    """

    type: Literal["improve"] = "improve"
    reason: Annotated[Line, Field(min_length=1)]
    sheet: dict[str, Any] = {}
    ability: Key | None = Field(None, description="The key of an ability in the library, which the character learns.")

    def run(self, play: Play) -> None:
        phrases = self._edit_sheet(play)
        if self.ability:
            phrases.append(self._learn_ability(play))
        changes = [storable(change) for change in phrases]

        improvement = Improvement(day=play.clock.day, changes=tuple(changes), reason=self.reason)
        histories.append(play, self.character, "growth", improvement)
        character = play[self.character]
        play.emit("improved", character=character, changes=changes or "—", reason=self.reason, only=character.open_to)

    def _edit_sheet(self, play: Play) -> list[Text]:
        """Applies the patch to the sheet, and returns a phrase for each value that has changed."""
        before = play[self.character].sheet.model_dump()
        rewrite_sheet(play, self.character, self.sheet)
        after = play[self.character].sheet.model_dump()
        changes = describe_changes(play, self.character, before, after)
        return [phrase(COMMON_WORDS["from_and_to"], **change) for change in changes]

    def _learn_ability(self, play: Play) -> Text:
        """Adds the ability to the sheet, and returns a phrase that says so."""
        first_new_event = len(play.events)
        AddRow(character=self.character, rows="abilities", template=self.ability).run(play)
        ability_name = play.events[-1].values["row"]
        # The `improved` event tells of the ability, so the log does not need the events of adding its row.
        del play.events[first_new_event:]
        return phrase(COMMON_WORDS["learns"], name=ability_name)


class SetOwnGauge(CharacterCommand):
    """Sets or changes one of the gauges or numbers that the campaign has added to its sheets."""

    type: Literal["set_own_gauge"] = "set_own_gauge"
    gauge: Key
    to: Annotated[str, Field(max_length=20)] = Field(
        description="A number such as `7` is the new value. A number with a sign, such as `+3` or `-2`, is a change."
    )

    def run(self, play: Play) -> None:
        gauges = own_values.gauges(play[self.character], play.ruleset)
        gauges_by_id = {gauge.id: gauge for gauge in gauges}
        gauge = pick(gauges_by_id, self.gauge, "gauge")

        typed = half_width(self.to)
        if not re.fullmatch(r"[+-]?[0-9]+", typed):
            raise InvalidError("not_a_number", field="to")
        if typed.startswith(("+", "-")):
            change = int(typed)
        else:
            change = int(typed) - gauge.value
        own_values.change_number(play, self.character, self.gauge, change)


COMMANDS = (Improve, SetOwnGauge)
