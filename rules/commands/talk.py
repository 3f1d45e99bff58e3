"""Chat, free rolls, and the mark between one game night and the next."""

from typing import Any, Literal

from pydantic import Field

from rules.base import Key, Label, Message
from rules.commands.base import Command, Rolls
from rules.dice.notation import is_roll, parse
from rules.dice.rolling import roll
from rules.errors import InvalidError
from rules.events import NIGHT_BEGAN, narrowest, widest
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

    def run(self, play: Play, to: tuple[str, ...] = ()) -> None:
        notation = parse(self.expression)
        results = roll(notation, play.dice, _labels(play, self.character) if self.character else None)
        roller = play[self.character] if self.character else None
        # A formula and its total would give a foe's sheet away, so its free rolls stay with those who may read it.
        audience = widest(to, play.privately(self.secret or notation.secret or bool(to)))
        readers = narrowest(audience, roller.open_to if roller else None)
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
    alias: Label | None = Field(None, description="GM only: speaks as someone who has no sheet.")
    secret: bool = False
    to: tuple[Key, ...] = Field((), max_length=50, description="Whispers to these members. The GM reads every whisper.")

    def run(self, play: Play) -> None:
        if self.alias:
            play.check_gm()
        if not set(self.to) <= play.players.keys():
            raise InvalidError("not_a_player", field="to")
        if is_roll(self.text):
            Roll(expression=self.text, character=self.character, secret=self.secret).run(play, self.to)
            return
        if self.faces:
            raise InvalidError("faces_without_roll", field="faces")
        speaker = play[self.character] if self.character else self.alias and {"name": self.alias}
        if self.to:
            names, readers = [play.players[each] for each in self.to], widest(self.to, play.privately())
            play.emit("whispered", speaker=speaker, text=self.text, to=names, only=readers)
        else:
            play.emit("said", speaker=speaker, text=self.text, only=play.privately(self.secret))


class BeginNight(Command):
    """Marks where a game night begins, for the log and its replay."""

    gm_only = True
    type: Literal["begin_night"] = "begin_night"
    name: Label

    def run(self, play: Play) -> None:
        play.emit(NIGHT_BEGAN, name=self.name)


COMMANDS = (Roll, Say, BeginNight)
