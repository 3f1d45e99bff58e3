"""Asking for a check and answering, as far as all games do it alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from pydantic import Field

from rules.core.base import Key, Line
from rules.core.calls import Called
from rules.core.commands.base import CharacterCommand, Command, Rolls
from rules.core.events import Readers, narrowest
from rules.core.mentions import CharacterId
from rules.core.play import AnyPlay, Play
from rules.core.text import Name
from rules.errors import RuleError

MOST_CALLS = 10


@contextmanager
def answering(play: Play, called: Called, readers: Readers) -> Iterator[None]:
    """What happens within is told with the reason for the check, and to these readers at most."""
    first = len(play.events)
    yield
    told = [event.but(readers=narrowest(event.readers, readers)) for event in play.events[first:]]
    if told and called.why:
        told[0] = told[0].but(values=told[0].values | {"comment": called.why})
    play.events[first:] = told


def _readers(play: Play, character: str, called: Called) -> Readers:
    return play[character].keepers if called.private else None


class Calling(Command):
    gm_only = True
    needs_party = True
    type: Literal["call_check"] = "call_check"
    characters: tuple[CharacterId, ...] = Field((), max_length=200, description="By default, every player character.")
    why: Line = ""
    private: bool = Field(False, description="The call and its answer are between each player and the GM.")

    def called(self, play: AnyPlay, **common: Any) -> tuple[Called, Name]:
        """The game's own terms with the `common` ones, and the check's name."""
        raise NotImplementedError

    def _announce(self, play: Play, asked: list[str], check: Name, readers: Readers) -> None:
        if self.private:
            for key in asked:
                only = narrowest(readers, play[key].keepers)
                play.emit("check_asked", character=play[key], check=check, comment=self.why, only=only)
            return
        names = [play[key].name for key in asked if play.known_to(key) is None]
        details = None if set(asked) == {each.id for each in play.party} else {"names": names}
        play.emit("check_called", check=check, comment=self.why, details=details, only=readers)

    def ask(self, play: Play, at_once: bool = False, secret: bool = False) -> None:
        asked = list(dict.fromkeys(self.characters or [each.id for each in play.party]))
        if not asked:
            raise RuleError("no_party")
        called, check = self.called(play, id=play.dice.new_id(), why=self.why, private=self.private)
        self._announce(play, asked, check, play.privately(secret))
        results = {}
        for key in asked:
            if at_once or secret:
                with answering(play, called, narrowest(play.privately(secret), _readers(play, key, called))):
                    play.game.checks.roll(play, key, called)
                results[key] = dict(play.result)
            elif len(play[key].calls) >= MOST_CALLS:
                raise RuleError("too_many_calls", character=play[key].name, most=MOST_CALLS)
            else:
                play.put(play[key].with_calls(*play[key].calls, called))
        play.result = {"rolls": results}


class Answering(CharacterCommand):
    type: Literal["answer_call"] = "answer_call"
    roll: bool = Field(True, description="False passes on it.")
    call: Key | None = Field(None, description="Which of those that wait. By default, the oldest.")

    def attempt(self, play: AnyPlay, called: Any) -> None:
        play.game.checks.roll(play, self.character, called)

    def run(self, play: Play) -> None:
        character = play[self.character]
        called = next((call for call in character.calls if self.call in (None, call.id)), None)
        if called is None:
            raise RuleError("nothing_called")
        play.put(character.with_calls(*(call for call in character.calls if call is not called)))
        with answering(play, called, _readers(play, self.character, called)):
            if self.roll:
                self.attempt(play, called)
            else:
                play.emit("passed_on_check", character=character)


class AnswerCall(Answering, Rolls):
    """Rolls a check that the GM called for, or passes on it."""
