"""The commands for chat lines and free rolls, and the one that marks the start of a game night."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.characters import Character
from rules.core.base import Key, Label, Message, Typed
from rules.core.commands import chat_rolls
from rules.core.commands.base import Command, Rolls
from rules.core.events import GM_ONLY, NIGHT_BEGAN, Readers, widest
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.dice.gauge_lines import GaugeLine, read_gauge_line
from rules.dice.notation import is_roll, parse
from rules.dice.openings import plain
from rules.dice.results import Listed, Rolled
from rules.dice.rolling import roll
from rules.errors import InvalidError, RuleError

# This matches the `/me` that begins an emote. Chinese text may follow it without a space.
EMOTE = re.compile(r"/me +(?=\S)|/me(?=[^\x00-\x7f])", re.IGNORECASE)


def _audience(play: Play, secret: bool, recipient_ids: tuple[str, ...]) -> Readers:
    """Returns who may read a line. That is everyone, unless the line is secret or is whispered to some members."""
    if not secret and not recipient_ids:
        return None
    sender = play.privately()
    return widest(recipient_ids, sender)


def _is_within_earshot(play: Play, user_id: str) -> bool:
    """Returns whether a player can whisper to a member, who must be a GM or in the same group."""
    if play.group is None or user_id in play.gms:
        return True
    own_ids = play.groups.of_member(play.by.id, play.party)
    return not set(own_ids).isdisjoint(play.groups.of_member(user_id, play.party))


def _result_as_json(result: Rolled) -> dict[str, Any]:
    """Returns the result of a roll as the sender gets it in the command's answer."""
    answer = result.model_dump(mode="json", exclude={"dice"})
    if isinstance(result, Listed):
        # The dice of such a roll are read one by one, so the answer has their faces instead of a total.
        answer["total"] = None
        answer["faces"] = [die.face for die in result.dice]
    return answer


class RollRequest(Rolls):
    """A dice expression to roll, and the character whose sheet it reads."""

    expression: Message
    character: CharacterId | None = None
    secret: bool = False


class Roll(Command, RollRequest):
    """Rolls a dice expression. A name in `{braces}` stands for that number on the sheet of `character`."""

    may_change_view = False
    is_heard_in_one_group = True
    type: Literal["roll"] = "roll"

    def run(self, play: Play, to: tuple[str, ...] = ()) -> None:
        """Rolls and logs the expression. `to` has the ids of the members to whom a chat line whispers the roll."""
        notation = parse(self.expression)
        results = roll(notation, play.dice, chat_rolls.sheet_numbers(play, self.character))
        audience = _audience(play, self.secret or notation.secret, to)
        for result in results:
            chat_rolls.log_roll(play, self.character, audience, result, notation.formula, notation.comment)

        # The answer has the first result at its top level. An expression that repeats also lists all its results.
        answers = [_result_as_json(result) for result in results]
        play.result |= answers[0]
        if notation.repeats:
            play.result["rolls"] = answers


def roll_line(play: Play, character: str, text: str) -> None:
    """Rolls a `/check` or a dice expression for a character, as if the text had been typed in chat."""
    wording = chat_rolls.check_wording_in(play, text)
    if wording:
        chat_rolls.roll_typed_check(play, character, wording, None)
    else:
        Roll(expression=text, character=character).run(play)


def speech_values(text: str) -> dict[str, str]:
    """Returns the values that an event holds for a line of talk. A line that begins with `/me` is an emote."""
    emote = EMOTE.match(plain(text))
    if emote:
        return {"text": text[emote.end() :], "manner": "emote"}
    return {"text": text}


class Talk(Command):
    """The base of the commands that add a line of talk to the log."""

    may_change_view = False
    is_heard_in_one_group = True
    text: Message
    secret: bool = False
    quote: Annotated[int, Field(ge=0, lt=2**31), Typed] | None = Field(
        None, description="This is the revision of the line of talk that it answers."
    )
    to: tuple[Key, ...] = Field(
        (),
        max_length=50,
        description="The line is whispered to the members with these ids. The GM reads every whisper.",
    )

    def audience(self, play: Play) -> Readers:
        """Returns who may read the line. Raises `InvalidError` if it is whispered to someone who is not a player."""
        for user_id in self.to:
            if user_id not in play.players:
                raise InvalidError("not_a_player", field="to")
            if not play.by.gm and not _is_within_earshot(play, user_id):
                raise RuleError("in_another_group", name=play.players[user_id])
        return _audience(play, self.secret, self.to)

    def log_line(self, play: Play, **values: Any) -> None:
        """Logs the line as a whisper if it has recipients, and otherwise as something that was said."""
        readers = self.audience(play)
        if self.to:
            recipient_names = [play.players[user_id] for user_id in self.to]
            play.emit("whispered", to=recipient_names, only=readers, **values)
        else:
            play.emit("said", only=readers, **values)

    def log_narration(self, play: Play) -> None:
        """Logs the line as narration, which has no speaker."""
        self.log_line(play, speaker=None, text=self.text, manner="narration")


class Say(Talk, Rolls):
    """Sends a line of chat. If the line is a dice expression, it is rolled instead.

    `/me` tells what the speaker does. `/check` rolls a check for `character`, and `:HP-3` changes one of their gauges.
    """

    type: Literal["say"] = "say"
    character: CharacterId | None = None
    alias: Label | None = Field(None, description="The GM can give a name here to speak as someone who has no sheet.")
    narrating: bool = Field(
        False, description="The GM can set this to send the line as narration, with no name, unless it is a roll."
    )
    channel: Literal["main", "aside"] = Field(
        "main", description="A replay leaves out the lines in `aside`, unless it is asked to include them."
    )
    aloud: bool = Field(
        False, description="The players hear an NPC's line even while it is hidden. They learn only its name and face."
    )

    def run(self, play: Play) -> None:
        if self.alias or self.narrating:
            play.check_gm()
        audience = self.audience(play)

        gauge_line = self._as_gauge_line(play)
        if gauge_line:
            self._change_gauge(play, gauge_line, audience)
            return

        if self.channel == "aside":
            # Talk outside the story is common to all the groups.
            play.group = None
        first_new_event = len(play.events)
        self._roll_or_speak(play, audience)
        self._add_channel_and_look(play, first_new_event, audience)

    def _as_gauge_line(self, play: Play) -> GaugeLine | None:
        """Returns the line as a change to a gauge, such as `:HP-3`, or None if it is not one."""
        line = read_gauge_line(self.text)
        if line is None:
            return None
        if line.has_amount:
            return line
        # A line such as ":well-done" has the right shape. With no amount and no gauge's name in it, it is only talk.
        if self.character:
            gauges = chat_rolls.all_gauges(play, self.character)
            if line.find(gauges, play.game.words.terms):
                return line
        return None

    def _change_gauge(self, play: Play, line: GaugeLine, audience: Readers) -> None:
        if not self.character:
            raise InvalidError("gauge_without_character", name=line.name)
        # The change shows on the sheet, so it cannot be whispered.
        if audience is not None:
            raise InvalidError("gauge_in_secret")
        chat_rolls.apply_gauge_line(play, self.character, line)

    def _is_dice_expression(self, play: Play) -> bool:
        if EMOTE.match(plain(self.text)):
            return False
        return is_roll(self.text, chat_rolls.sheet_numbers(play, self.character))

    def _roll_or_speak(self, play: Play, audience: Readers) -> None:
        """Rolls the line if it is a check or a dice expression, and otherwise logs it as talk."""
        wording = chat_rolls.check_wording_in(play, self.text)
        if wording:
            chat_rolls.roll_typed_check(play, self.character, wording, audience)
        elif self._is_dice_expression(play):
            Roll(expression=self.text, character=self.character, secret=self.secret).run(play, self.to)
        elif self.faces:
            raise InvalidError("faces_without_roll", field="faces")
        elif self.narrating:
            self.log_narration(play)
        else:
            self.log_line(play, speaker=self._speaker(play), **speech_values(self.text))
            self._record_npc_id(play)

    def _speaker(self, play: Play) -> Character | dict[str, str] | None:
        """Returns the speaker for the line's event: a character, a bare name, or None for the sender in person."""
        if self.character:
            character = play[self.character]
            if self.aloud and character.npc:
                # An event that holds a hidden character is hidden too. One that holds only a name is not.
                return {"name": character.name}
            return character
        if self.alias:
            return {"name": self.alias}
        return None

    def _record_npc_id(self, play: Play) -> None:
        """Adds the id of an NPC who spoke by name alone to the line's event, where only the GM can read it.

        If the NPC's reveal is undone later, the id lets the undo find the line and hide it.
        """
        if self.character and self.aloud and play[self.character].npc:
            event = play.events[-1]
            play.events[-1] = event.but(details={"speaker_id": self.character}, detail_readers=GM_ONLY)

    def _add_channel_and_look(self, play: Play, first_event: int, audience: Readers) -> None:
        """Adds the line's tab and its speaker's look to each of its events, so that a roll is shown as talk is."""
        if audience is not None:
            play.annotate(first_event, channel="whisper")
        elif self.channel == "aside":
            play.annotate(first_event, channel="aside")

        if self.character:
            look = play[self.character].look_in_talk.model_dump(exclude_none=True)
            if look:
                play.annotate(first_event, look=look)
        elif self.alias:
            play.annotate(first_event, speaker=self._speaker(play))


class Narrate(Talk):
    """Sends a line of the GM's narration. It has no name beside it, and is never taken for a dice expression."""

    gm_only = True
    type: Literal["narrate"] = "narrate"

    def run(self, play: Play) -> None:
        self.log_narration(play)


class BeginNight(Command):
    """Marks the place in the log where a game night begins. The log and its replay are divided at these marks."""

    may_change_view = False
    gm_only = True
    type: Literal["begin_night"] = "begin_night"
    name: Label

    def run(self, play: Play) -> None:
        with play.in_group(None):
            play.emit(NIGHT_BEGAN, name=self.name)


COMMANDS = (Roll, Say, Narrate, BeginNight)
