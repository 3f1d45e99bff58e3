"""Chat, free rolls, and the mark between one game night and the next."""

import re
from typing import Any, Literal

from pydantic import Field

from rules.characters import Character
from rules.core.base import MILLION, Key, Label, Message
from rules.core.calls import MARK, read_wording
from rules.core.commands.base import Command, Rolls
from rules.core.commands.calls import answering
from rules.core.events import GM_ONLY, NIGHT_BEGAN, Readers, narrowest, widest
from rules.core.figures import Gauge
from rules.core.growth import own_values
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.core.text import Text
from rules.dice.gauge_lines import GaugeLine, read_gauge_line
from rules.dice.notation import is_roll, parse
from rules.dice.openings import plain
from rules.dice.results import Listed, OpenEnded, Picked, Rolled, Tallied
from rules.dice.rolling import roll
from rules.errors import InvalidError

EMOTE = re.compile(r"/me +(?=\S)|/me(?=[^\x00-\x7f])", re.IGNORECASE)
CHECK = re.compile(rf"/{MARK}", re.IGNORECASE)


def _labels(play: Play, character: str | None) -> dict[str, int]:
    if not character:
        return {}
    roller = play[character]
    return {
        plain(spelling).casefold(): value
        for name, value in (*own_values.labels(roller, play.ruleset), *play.game.sheet.labels(roller, play.ruleset))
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


def _gauges(play: Play, character: str) -> tuple[Gauge, ...]:
    return *play.game.sheet.gauges(play[character], play.ruleset), *own_values.gauges(play[character], play.ruleset)


def _change_gauge(play: Play, character: str, line: GaugeLine) -> None:
    gauges = _gauges(play, character)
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
    if by and gauge not in play.game.sheet.gauges(play[character], play.ruleset):
        own_values.change(play, character, gauge.id, by)
    elif by:
        play.game.sheet.change_gauge(play, character, gauge.id, by)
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


def spoken_in(text: str) -> dict[str, str]:
    deed = EMOTE.match(plain(text))
    return {"text": text[deed.end() :], "manner": "emote"} if deed else {"text": text}


def _check_in(play: Play, text: str) -> str | None:
    """Its wording. With neither a check's name nor a number, as in "/check this out", a line is talk."""
    command = CHECK.match(plain(text))
    if command is None:
        return None
    wording = text[command.end() :]
    names = read_wording(wording, play.game.checks.names(play.ruleset, None)).keys
    return wording if names or re.search(r"\d", wording) else None


def _roll_check(play: Play, character: str | None, wording: str, audience: Readers) -> None:
    if not character:
        raise InvalidError("check_without_character", field="text")
    called = play.game.checks.read(wording, play.ruleset, play[character])
    if called is None:
        raise InvalidError("unknown_check", field="text", example=play.game.words["check_example"])
    with answering(play, called, audience):
        play.game.checks.roll(play, character, called)


def roll_line(play: Play, character: str, text: str) -> None:
    """A check or dice, worded as in chat."""
    if wording := _check_in(play, text):
        _roll_check(play, character, wording, None)
    else:
        Roll(expression=text, character=character).run(play)


class Talk(Command):
    text: Message
    secret: bool = False
    to: tuple[Key, ...] = Field((), max_length=50, description="Whispers to these members. The GM reads every whisper.")

    def audience(self, play: Play) -> Readers:
        if not set(self.to) <= play.players.keys():
            raise InvalidError("not_a_player", field="to")
        return widest(self.to, play.privately(self.secret or bool(self.to)))

    def tell(self, play: Play, **values: Any) -> None:
        readers = self.audience(play)
        if self.to:
            play.emit("whispered", to=[play.players[each] for each in self.to], only=readers, **values)
        else:
            play.emit("said", only=readers, **values)

    def narrate(self, play: Play) -> None:
        self.tell(play, speaker=None, text=self.text, manner="narration")


class Say(Talk, Rolls):
    """A line of chat, which is rolled instead if it is a dice expression.

    `/me` tells what the speaker does, `/check` rolls a check of `character`, and `:HP-3` changes one of their gauges.
    """

    type: Literal["say"] = "say"
    character: CharacterId | None = None
    alias: Label | None = Field(None, description="GM only: speaks as someone who has no sheet.")
    narrating: bool = Field(False, description="GM only: what is not rolled is told as narration, with no name.")
    channel: Literal["main", "aside"] = Field("main", description="A replay leaves asides out unless asked.")
    aloud: bool = Field(
        False, description="An NPC's talk is heard even while it is hidden, by its name and face alone."
    )

    def _gauge_line(self, play: Play) -> GaugeLine | None:
        """A line such as ":well-done", with no amount and no gauge's name, is talk."""
        line = read_gauge_line(self.text)
        if line is None or line.has_amount:
            return line
        if self.character and line.find(_gauges(play, self.character), play.game.words.terms):
            return line
        return None

    def _speaker(self, play: Play) -> Character | dict[str, str] | None:
        if not self.character:
            return {"name": self.alias} if self.alias else None
        character = play[self.character]
        return {"name": character.name} if self.aloud and character.npc else character

    def _note_npc(self, play: Play) -> None:
        """Keeps the id of an NPC who speaks by name alone, so that undoing its reveal can find the line."""
        if self.character and self.aloud and play[self.character].npc:
            play.events[-1] = play.events[-1].but(details={"speaker_id": self.character}, detail_readers=GM_ONLY)

    def _say(self, play: Play, audience: Readers) -> None:
        if wording := _check_in(play, self.text):
            _roll_check(play, self.character, wording, audience)
        elif not EMOTE.match(plain(self.text)) and is_roll(self.text, _labels(play, self.character)):
            Roll(expression=self.text, character=self.character, secret=self.secret).run(play, self.to)
        elif self.faces:
            raise InvalidError("faces_without_roll", field="faces")
        elif self.narrating:
            self.narrate(play)
        else:
            self.tell(play, speaker=self._speaker(play), **spoken_in(self.text))
            self._note_npc(play)

    def run(self, play: Play) -> None:
        if self.alias or self.narrating:
            play.check_gm()
        audience, first = self.audience(play), len(play.events)
        if line := self._gauge_line(play):
            if not self.character:
                raise InvalidError("gauge_without_character", name=line.name)
            if audience is not None:
                raise InvalidError("gauge_in_secret")
            _change_gauge(play, self.character, line)
            return
        self._say(play, audience)
        if audience is not None or self.channel == "aside":
            play.annotate(first, channel="aside" if audience is None else "whisper")
        if self.alias and not self.character:
            play.annotate(first, speaker=self._speaker(play))
        if self.character and (look := play[self.character].look.model_dump(exclude_none=True)):
            play.annotate(first, look=look)


class Narrate(Talk):
    """The GM's own voice, which has no name beside it and is never taken for dice."""

    gm_only = True
    type: Literal["narrate"] = "narrate"

    def run(self, play: Play) -> None:
        self.narrate(play)


class BeginNight(Command):
    """Marks where a game night begins, for the log and its replay."""

    gm_only = True
    type: Literal["begin_night"] = "begin_night"
    name: Label

    def run(self, play: Play) -> None:
        play.emit(NIGHT_BEGAN, name=self.name)


COMMANDS = (Roll, Say, Narrate, BeginNight)
