"""Checks that the GM calls for.

Each character who is asked has a contest of their own against the GM's values. It is settled as soon as they play.
"""

from typing import Any

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.calls import BaseAnswerCall, BaseCallCheck
from rules.core.ruleset import pick
from rules.core.text import Name
from rules.errors import InvalidError, RuleError
from rules.games.arcana import derived, piles
from rules.games.arcana.cards import CardId
from rules.games.arcana.commands.base import CardIds, GmValues
from rules.games.arcana.commands.contests import PlayCards
from rules.games.arcana.commands.reveal import Resolve
from rules.games.arcana.sheet import CalledTest
from rules.games.arcana.state import ArcanaPlay, Contest, Side, change_table, table_of


class CallCheck(BaseCallCheck):
    """Asks for a skill against the GM's values. It takes no place at the card table, and no Apocrypha fits it."""

    skill: Key
    values: GmValues

    def called(self, play: ArcanaPlay, **common: Any) -> tuple[CalledTest, Name]:
        """Returns the check that waits for an answer, and the name of its skill."""
        if not self.values:
            raise InvalidError("missing", field="values")
        skill = pick(play.ruleset.skills, self.skill, "skill")
        return CalledTest(skill=self.skill, values=self.values, **common), skill.name

    def run(self, play: ArcanaPlay) -> None:
        self.ask(play)


class AnswerCall(BaseAnswerCall):
    """Plays cards into a check that the GM called for, or passes on it."""

    main: CardIds = ()
    reserve: CardIds = Field((), description="Playing reserve cards is an overdraw, which costs strain.")
    spend: CardId | None = Field(None, description="This Apocrypha is given up with an overdraw, and the check fails.")

    def attempt(self, play: ArcanaPlay, called: CalledTest) -> None:
        """Opens a contest against the GM's values, plays the cards and reveals them, all in one step."""
        table_before = table_of(play)
        character = play[self.character]
        side = table_before.side_of(self.character)
        if side and side.played:
            raise RuleError("answer_in_contest", character=character.name)

        skill = derived.effective_skill(character, play.ruleset, called.skill)
        play.emit("test_began", character=character, skill=skill.name, count=len(called.values))
        active = Side(character=self.character, skill=called.skill)
        passive = Side(values=called.values)
        change_table(play, contest=Contest(active=active, passive=passive))
        PlayCards(character=self.character, main=self.main, reserve=self.reserve, spend=self.spend).run(play)
        Resolve().run(play)

        if called.private:
            discards = table_of(play).discard
            new_discards = tuple(card_id for card_id in discards if card_id not in table_before.discard)
            piles.turn_face_down(play, self.character, new_discards)
        # The check only borrowed the table, so the contest or the outcome that lay there is put back.
        change_table(play, contest=table_before.contest, last=table_before.last)
        play.result["success"] = play.result["winner"] == "active"


COMMANDS = (CallCheck, AnswerCall)
