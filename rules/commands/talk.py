"""Chat and free rolls."""

from typing import Any, Literal

from rules.base import Message
from rules.commands.base import Command, Rolls
from rules.dice.notation import is_roll, parse
from rules.dice.rolling import roll
from rules.errors import InvalidError
from rules.events import narrowest
from rules.mentions import CharacterId
from rules.play import Play
from rules.text import Text


def _labels(play: Play, character: str) -> dict[str, int]:
    return {
        spelling.casefold(): value
        for name, value in play.game.labels(play[character], play.ruleset)
        for spelling in ((name.en, name.hant, name.hans) if isinstance(name, Text) else (name,))
    }


class RollRequest(Rolls):
    expression: Message
    character: CharacterId | None = None
    secret: bool = False


class Roll(Command, RollRequest):
    """Rolls a dice expression. `{braces}` read the sheet of `character`."""

    type: Literal["roll"] = "roll"

    def run(self, play: Play) -> None:
        notation = parse(self.expression)
        results = roll(notation, play.dice, _labels(play, self.character) if self.character else None)
        roller = play[self.character] if self.character else None
        # A formula and its total would give a foe's sheet away, so its free rolls stay with those who may read it.
        readers = narrowest(play.privately(self.secret or notation.secret), roller.open_to if roller else None)
        for result in results:
            what: dict[str, Any] = {"formula": notation.formula, "comment": notation.comment}
            play.emit("rolled", speaker=roller, only=readers, **what, **dict(result))
        rolls = [{"total": result.total, "success": result.success} for result in results]
        play.result |= rolls[0] | ({"rolls": rolls} if notation.repeats else {})


class Say(Command, Rolls):
    """A line of chat, which is rolled instead if it is a dice expression."""

    type: Literal["say"] = "say"
    text: Message
    character: CharacterId | None = None
    secret: bool = False

    def run(self, play: Play) -> None:
        if is_roll(self.text):
            Roll(expression=self.text, character=self.character, secret=self.secret).run(play)
        elif self.faces:
            raise InvalidError("faces_without_roll", field="faces")
        else:
            speaker = play[self.character] if self.character else None
            play.emit("said", speaker=speaker, text=self.text, only=play.privately(self.secret))


COMMANDS = (Roll, Say)
