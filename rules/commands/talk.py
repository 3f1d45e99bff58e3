"""Chat, free rolls, and the mark between one game night and the next."""

from typing import Any, Literal

from pydantic import Field

from rules.base import MILLION, Key, Label, Message
from rules.commands.base import Command, Rolls
from rules.dice.gauge_lines import GaugeLine, read_gauge_line
from rules.dice.notation import is_roll, parse
from rules.dice.openings import plain
from rules.dice.results import Listed, OpenEnded, Picked, Rolled, Tallied
from rules.dice.rolling import roll
from rules.errors import InvalidError
from rules.events import NIGHT_BEGAN, Readers, narrowest, widest
from rules.mentions import CharacterId
from rules.play import Play
from rules.text import Text


def _labels(play: Play, character: str | None) -> dict[str, int]:
    if not character:
        return {}
    return {
        plain(spelling).casefold(): value
        for name, value in play.game.labels(play[character], play.ruleset)
        for spelling in ((name.en, name.hant, name.hans) if isinstance(name, Text) else (name,))
    }


def _answer(result: Rolled) -> dict[str, Any]:
    answer = result.model_dump(mode="json", exclude={"dice"})
    if isinstance(result, Listed):
        answer |= {"total": None, "faces": [die.face for die in result.dice]}
    return answer


def _report(play: Play, character: str | None, audience: Readers, result: Rolled, formula: str, comment: str) -> None:
    roller = play[character] if character else None
    # A formula and its total would give a foe's sheet away, so its free rolls stay with those who may read it.
    readers = narrowest(audience, roller.open_to if roller else None)
    what: dict[str, Any] = {"speaker": roller, "formula": formula, "comment": comment, **dict(result)}
    if isinstance(result, Listed):
        del what["total"]
    if isinstance(result, Picked):
        play.emit("rolled_choice", only=readers, **what)
    elif isinstance(result, Tallied):
        what["counts"] = [f"[{face}]×{count}" for face, count in result.counts.items()]
        play.emit("rolled_tally", only=readers, **what)
    elif isinstance(result, OpenEnded):
        play.emit("rolled_open_ended", only=readers, **what)
    else:
        play.emit("rolled", only=readers, **what)


def _change_gauge(play: Play, character: str, line: GaugeLine) -> None:
    gauges = play.game.gauges(play[character], play.ruleset)
    gauge = line.find(gauges, play.game.words.terms)
    if gauge is None:
        raise InvalidError("unknown_gauge", name=line.name, gauges=[known.name for known in gauges])
    amount = line.amount()
    (result,) = roll(amount, play.dice, _labels(play, character))
    by = line.change(gauge, result.total)
    if abs(by) > MILLION:
        raise InvalidError("number_too_large", most=f"{MILLION:,}")
    if amount.comment or not amount.formula.isdigit():
        _report(play, character, None, result, f":{line.name}{line.sign}{amount.formula}", amount.comment)
    if by:
        play.game.change_gauge(play, character, gauge.id, by)
    else:
        play.emit("gauge_unchanged", character=play[character], gauge=gauge.name, only=play[character].open_to)


class RollRequest(Rolls):
    expression: Message
    character: CharacterId | None = None
    secret: bool = False


class Roll(Command, RollRequest):
    """Rolls a dice expression. `{braces}` read the sheet of `character`."""

    type: Literal["roll"] = "roll"

    def run(self, play: Play, to: tuple[str, ...] = ()) -> None:
        notation = parse(self.expression)
        results = roll(notation, play.dice, _labels(play, self.character))
        audience = widest(to, play.privately(self.secret or notation.secret or bool(to)))
        for result in results:
            _report(play, self.character, audience, result, notation.formula, notation.comment)
        rolls = [_answer(result) for result in results]
        play.result |= rolls[0] | ({"rolls": rolls} if notation.repeats else {})


class Say(Command, Rolls):
    """A line of chat, which is rolled instead if it is a dice expression. `:HP-3` changes a gauge of `character`."""

    type: Literal["say"] = "say"
    text: Message
    character: CharacterId | None = None
    alias: Label | None = Field(None, description="GM only: speaks as someone who has no sheet.")
    secret: bool = False
    to: tuple[Key, ...] = Field((), max_length=50, description="Whispers to these members. The GM reads every whisper.")

    def _gauge_line(self, play: Play) -> GaugeLine | None:
        """A line such as ":well-done", with no amount and no gauge's name, is talk."""
        line = read_gauge_line(self.text)
        if line is None or line.has_amount:
            return line
        if self.character and line.find(play.game.gauges(play[self.character], play.ruleset), play.game.words.terms):
            return line
        return None

    def run(self, play: Play) -> None:
        if self.alias:
            play.check_gm()
        if not set(self.to) <= play.players.keys():
            raise InvalidError("not_a_player", field="to")
        line = self._gauge_line(play)
        if line:
            if not self.character:
                raise InvalidError("gauge_without_character", name=line.name)
            if self.secret or self.to:
                raise InvalidError("gauge_in_secret")
            _change_gauge(play, self.character, line)
            return
        if is_roll(self.text, _labels(play, self.character)):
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
