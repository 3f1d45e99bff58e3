"""A check that is asked for: each character's own contest against the GM's values, settled as soon as they play."""

from typing import Any

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.calls import BaseAnswerCall, BaseCallCheck
from rules.core.ruleset import pick
from rules.core.text import Name
from rules.errors import InvalidError, RuleError
from rules.games.arcana import derived, piles
from rules.games.arcana.cards import CardId
from rules.games.arcana.commands.base import CardIds
from rules.games.arcana.commands.contests import GivenValues, PlayCards, Resolve
from rules.games.arcana.sheet import CalledTest
from rules.games.arcana.state import ArcanaPlay, Contest, Side, change_table, table


class CallCheck(BaseCallCheck):
    """Asks for a skill against the GM's values. It takes no place at the card table, and no Apocrypha fits it."""

    skill: Key
    values: GivenValues

    def called(self, play: ArcanaPlay, **common: Any) -> tuple[CalledTest, Name]:
        if not self.values:
            raise InvalidError("missing", field="values")
        name = pick(play.ruleset.skills, self.skill, "skill").name
        return CalledTest(skill=self.skill, values=self.values, **common), name

    def run(self, play: ArcanaPlay) -> None:
        self.ask(play)


class AnswerCall(BaseAnswerCall):
    """Plays cards into a check that the GM called for, or passes on it."""

    main: CardIds = ()
    reserve: CardIds = Field((), description="An overdraw, which costs strain.")
    spend: CardId | None = Field(None, description="An Apocrypha given up with an overdraw: the check fails.")

    def attempt(self, play: ArcanaPlay, called: CalledTest) -> None:
        before, character = table(play), play[self.character]
        if (side := before.side_of(self.character)) and side.played:
            raise RuleError("answer_in_contest", character=character.name)
        skill = derived.ability(character, play.ruleset, called.skill).name
        play.emit("test_began", character=character, skill=skill, count=len(called.values))
        active, passive = Side(character=self.character, skill=called.skill), Side(values=called.values)
        change_table(play, contest=Contest(active=active, passive=passive))
        PlayCards(character=self.character, main=self.main, reserve=self.reserve, spend=self.spend).run(play)
        Resolve().run(play)
        if called.private:
            played = tuple(card for card in table(play).discard if card not in before.discard)
            piles.turn_face_down(play, self.character, played)
        change_table(play, contest=before.contest, last=before.last)
        play.result["success"] = play.result["winner"] == "active"


COMMANDS = (CallCheck, AnswerCall)
