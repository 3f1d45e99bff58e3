"""The shared part of the commands with which the GM calls for a check and a player answers.

A call waits on each character until its player rolls it or passes on it. Each game subclasses these commands, and adds
the fields that say what is checked.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from pydantic import Field

from rules.characters import Character
from rules.core.base import Key, Line
from rules.core.calls import Called
from rules.core.commands.base import CharacterCommand, Command, Rolls
from rules.core.events import Readers, narrowest, widest
from rules.core.mentions import CharacterId
from rules.core.play import AnyPlay, Play
from rules.core.text import Name
from rules.errors import RuleError

MOST_CALLS = 10
"""The most calls that may wait on one character."""


@contextmanager
def answering(play: Play, called: Called, readers: Readers) -> Iterator[None]:
    """Treats the events that are emitted in the block as the answer to a called check.

    Nobody but the `readers` may see them, and the first of them gets the reason for the check as its comment.
    """
    first_new_event = len(play.events)
    yield
    events = []
    for event in play.events[first_new_event:]:
        events.append(event.but(readers=narrowest(event.readers, readers)))
    if events and called.why:
        events[0] = events[0].but(values=events[0].values | {"comment": called.why})
    play.events[first_new_event:] = events


def _answer_readers(character: Character, called: Called) -> Readers:
    """Returns who may see a character's answer: only its player and the GM for a private call, or else everyone."""
    if called.private:
        return character.keepers
    return None


class BaseCallCheck(Command):
    """The base of each game's `call_check` command. A subclass implements `called`, and its `run` calls `ask`."""

    gm_only = True
    needs_party = True
    type: Literal["call_check"] = "call_check"
    characters: tuple[CharacterId, ...] = Field(
        (), max_length=200, description="The characters who are asked. By default, all in the party or the group are."
    )
    why: Line = ""
    private: bool = Field(False, description="The call and its answer are between each player and the GM.")

    def called(self, play: AnyPlay, **common: Any) -> tuple[Called, Name]:
        """Returns the call to store and the check's name. `common` has the fields that every game's call has."""
        raise NotImplementedError

    def ask(self, play: Play, at_once: bool = False, secret: bool = False) -> None:
        """Announces the check, and leaves it waiting on each character who is asked.

        With `at_once`, it is rolled for them now instead. With `secret`, it is also rolled now, and no player sees it.
        """
        character_ids = self._asked_ids(play)
        called, check_name = self.called(play, id=play.dice.new_id(), why=self.why, private=self.private)
        audience = play.privately(secret)
        if self.private:
            self._announce_to_each(play, character_ids, check_name, audience)
        else:
            for group_id, asked_there in _by_group(play, character_ids).items():
                with play.in_group(group_id):
                    self._announce_to_all(play, asked_there, check_name, audience)

        results = {}
        for character_id in character_ids:
            if at_once or secret:
                results[character_id] = _roll_now(play, character_id, called, audience)
            else:
                _leave_waiting(play, character_id, called)
        play.result = {"rolls": results}

    def _asked_ids(self, play: Play) -> list[str]:
        """Returns the ids of the characters who are asked, each once. Raises `RuleError` if there are none."""
        if self.characters:
            return list(dict.fromkeys(self.characters))
        party_ids = [character.id for character in play.party_here]
        if not party_ids:
            raise RuleError("no_party")
        return party_ids

    def _announce_to_each(self, play: Play, character_ids: list[str], check_name: Name, audience: Readers) -> None:
        """Logs a separate event for each character, which no other player can read."""
        for character_id in character_ids:
            character = play[character_id]
            readers = narrowest(audience, character.keepers)
            play.emit("check_asked", character=character, check=check_name, comment=self.why, only=readers)

    def _announce_to_all(self, play: Play, character_ids: list[str], check_name: Name, audience: Readers) -> None:
        """Logs one event for the call. It lists those who are asked, unless that is exactly the party.

        A character whom some player does not know of counts neither among those who are asked nor in the party.
        """
        party_ids = {character.id for character in play.party_here if play.known_to(character.id) is None}
        known_ids = [character_id for character_id in character_ids if play.known_to(character_id) is None]
        details = None
        if set(known_ids) != party_ids:
            details = {"names": [play[character_id].name for character_id in known_ids]}
        knowers = widest(*[play.known_to(character_id) for character_id in character_ids])
        readers = narrowest(audience, knowers)
        play.emit("check_called", check=check_name, comment=self.why, details=details, only=readers)


def _by_group(play: Play, character_ids: list[str]) -> dict[str | None, list[str]]:
    """Sorts characters by the id of their group, so that no group is told who else is asked."""
    ids_by_group: dict[str | None, list[str]] = {}
    for character_id in character_ids:
        group_id = play.groups.of_character(play[character_id]) or play.group
        ids_by_group.setdefault(group_id, []).append(character_id)
    return ids_by_group


def _roll_now(play: Play, character_id: str, called: Called, audience: Readers) -> dict[str, Any]:
    """Rolls a called check without waiting for the player, and returns its result."""
    readers = narrowest(audience, _answer_readers(play[character_id], called))
    with answering(play, called, readers):
        play.game.checks.roll(play, character_id, called)
    # The next character's roll overwrites the play's result, so it is copied.
    return dict(play.result)


def _leave_waiting(play: Play, character_id: str, called: Called) -> None:
    """Adds a call to those that wait on a character. Raises `RuleError` if too many are waiting already."""
    character = play[character_id]
    if len(character.calls) >= MOST_CALLS:
        raise RuleError("too_many_calls", character=character.name, most=MOST_CALLS)
    play.put(character.with_calls(*character.calls, called))


class BaseAnswerCall(CharacterCommand):
    """The base of each game's `answer_call` command. A game whose answer takes more choices overrides `attempt`."""

    type: Literal["answer_call"] = "answer_call"
    roll: bool = Field(True, description="False passes on the check instead of attempting it.")
    call: Key | None = Field(None, description="The id of the call to answer. By default, the oldest is answered.")

    def attempt(self, play: AnyPlay, called: Any) -> None:
        """Makes the check. `called` is of the game's own `Called` type."""
        play.game.checks.roll(play, self.character, called)

    def run(self, play: Play) -> None:
        character = play[self.character]
        called = self._find_call(character)
        still_waiting = [call for call in character.calls if call is not called]
        play.put(character.with_calls(*still_waiting))

        with answering(play, called, _answer_readers(character, called)):
            if self.roll:
                self.attempt(play, called)
            else:
                play.emit("passed_on_check", character=character)

    def _find_call(self, character: Character) -> Called:
        """Returns the call that is being answered. Raises `RuleError` if it is not waiting on the character."""
        waiting: tuple[Called, ...] = character.calls
        for call in waiting:
            if self.call is None or call.id == self.call:
                return call
        raise RuleError("nothing_called")


class AnswerCall(BaseAnswerCall, Rolls):
    """Rolls a check that the GM called for, or passes on it."""
